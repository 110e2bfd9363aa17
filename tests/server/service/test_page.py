import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def tab(server):
    """A browser tab. A script error, or a request to anything but the server, is a failure."""
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if program is None:
        pytest.skip("needs Chromium on PATH")
    faults = []
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program, args=FLAGS).new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.route(
            lambda url: not url.startswith(server.url),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        yield tab
    assert faults == []


def test_a_text_is_tried_in_the_viewer_and_as_json(tab, server):
    tab.goto(server.url)
    expect(tab.locator("#summary")).to_contain_text("chains")
    tab.fill("#input", "🙂 Noor sold her van. <b>Bold</b></script>")
    tab.keyboard.press("Control+Enter")
    viewer = tab.frame_locator("#viewer")
    expect(viewer.locator("#entities")).to_contain_text("Noor")
    expect(viewer.locator("#sheets")).to_contain_text("</script>")

    tab.select_option("#route", "rewrite")
    tab.click("button")
    expect(tab.locator("#output")).to_contain_text("Daniel's sister")

    tab.select_option("#route", "chat")
    tab.click("button")
    expect(viewer.locator("#entities")).to_contain_text("Tom")
    tab.fill("#input", "{}")
    tab.click("button")
    expect(tab.locator("#status")).to_contain_text("missing required field `turns`")


def test_the_reference_loads_nothing_from_elsewhere(tab, server):
    tab.goto(f"{server.url}docs")
    tab.click("text=/resolve")
    expect(tab.locator(".opblock.is-open")).to_contain_text("Daniel phoned")
