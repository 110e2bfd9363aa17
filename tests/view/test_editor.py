"""`deixis annotate`: the real command, driven in Chromium."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import deixis
from deixis.train.own_corpus import plan_for

TEXT = "🙂🎉 Daniel phoned his sister. She typed <b>hi</b> on a 𝒩ew phone. It beeped."


@pytest.fixture
def annotate(tab, tmp_path):
    servers = []

    def start(*arguments, port=0, opens=True):
        command = [sys.executable, "-m", "deixis", "annotate", *arguments, "--port", str(port)]
        server = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
        servers.append(server)
        said = server.stderr.readline() + server.stderr.readline()
        server.url, server.port = re.search(r"http://127.0.0.1:(\d+)/\S*", said).group(0, 1)
        if opens:
            tab.goto(server.url)
            expect(tab.locator(".prose")).to_be_visible()
        return server

    yield start
    for server in servers:
        server.kill()
        server.communicate()


def mark(tab, words):
    return tab.locator("mark").get_by_text(words, exact=True)


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
        expect(tab.locator("#saving")).not_to_have_text("Saving…")


def saved(tab, path, index=0):
    expect(tab.locator("#saving")).to_have_text("✓ Saved")
    return deixis.read(path)[index]


def drag(tab, start, end):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end, steps=3)
    tab.mouse.up()


def drag_over(tab, words):
    """Select words with the mouse, as a user does."""
    left, right, y = tab.evaluate(
        """(words) => {
            const walker = document.createTreeWalker(document.querySelector(".prose"), 4);
            while (!walker.nextNode().data.includes(words));
            const [range, node] = [new Range(), walker.currentNode];
            range.setStart(node, node.data.indexOf(words));
            range.setEnd(node, node.data.indexOf(words) + words.length);
            const { left, right, top, height } = range.getBoundingClientRect();
            return [left + 1, right - 1, top + height / 2];
        }""",
        words,
    )
    drag(tab, (left, y), (right, y))


def test_a_round_trip_from_the_models_output_to_training(tab, annotate, tmp_path, chains):
    (tmp_path / "story.txt").write_text(TEXT, "utf-8")
    path = tmp_path / "story.annotated.jsonl"
    annotate("story.txt", "--threads", "1")
    assert ["Daniel", "his"] in chains(saved(tab, path))
    press(tab, "ArrowRight")
    while tab.locator("mark").count():
        press(tab, "Escape", "ArrowRight", "Delete")
    assert saved(tab, path).entities == ()

    for words in ("Daniel", "his sister", "his", "She", "𝒩ew pho", "It"):
        drag_over(tab, words)
        press(tab, "m")
    press(tab, "l")
    mark(tab, "𝒩ew phone").click()
    assert chains(saved(tab, path)) == [["𝒩ew phone", "It"]]
    press(tab, "p", "[")
    for first, second in (("his", "Daniel"), ("She", "his sister")):
        tab.locator("mark", has_text=re.compile(f"^{first}$")).click()
        tab.get_by_role("button", name="Link l").first.click()
        tab.locator(".entity", has_text=second).click()
        saved(tab, path)
    right = [["Daniel", "his"], ["his sister", "She"], ["a 𝒩ew phone", "It"]]
    assert chains(saved(tab, path)) == right

    press(tab, "g", "ArrowRight", "Enter")
    assert chains(saved(tab, path))[1] == [*right[1], *right[2]]
    press(tab, "ArrowRight", "s")
    assert chains(saved(tab, path)) == right
    press(tab, "Control+z", "Control+z", "y", "z")
    tab.get_by_label("name", exact=True).fill("<i>🙂</i>")
    press(tab, "Enter")
    document = saved(tab, path)
    assert (chains(document), document.text) == (right, TEXT)
    assert document.chains[2].name == "<i>🙂</i>"
    assert tab.locator(".prose b, #side i").count() == 0

    deixis.convert(path, tmp_path / "again.jsonl")
    assert deixis.score(path, tmp_path / "again.jsonl").to_dict()["conll"] == 100
    plan = plan_for([str(path)], None, "small", "ontonotes", 1, None, 0)
    assert chains(plan.courses[0].texts[0][0]) == right


def test_killing_the_server_loses_no_saved_edit(tab, annotate, tmp_path, samples, chains):
    documents = [samples.bracketed("First."), samples.bracketed("🙂 [Ana|a] lost her red hat.")]
    deixis.write(documents, tmp_path / "in.jsonl")
    path = tmp_path / "in.annotated.jsonl"
    server = annotate("in.jsonl")
    press(tab, "J", "ArrowRight", ".", ".", ".", "m", "l", "ArrowLeft", "Enter")
    expect(tab.locator("mark.lit")).to_have_text(["Ana", "her"])
    server.kill()
    server.wait()
    assert chains(deixis.read(path)[1]) == [["Ana", "her"]]

    press(tab, "u")
    expect(tab.get_by_role("alert")).to_contain_text("Not changed: the server does not answer")
    expect(tab.locator("mark.lit")).to_have_text(["Ana", "her"])
    annotate("in.jsonl", port=server.port, opens=False)
    press(tab, ".", ">", ">", "m", ".", ".", ">", "r")
    assert [m.text for m in saved(tab, path, 1).mentions] == ["Ana", "her", "red hat"]
    tab.reload()
    expect(tab.locator("mark")).to_have_text(["Ana", "her", "red hat"])


def test_boxes_are_drawn_attached_and_checked(tab, annotate, tmp_path, samples, chains):
    deixis.write(samples.pictured(tmp_path), path := tmp_path / "bench.jsonl")
    annotate("bench.jsonl", "-o", "bench.jsonl", "--token", "a-token-for-these-tests")
    expect(tab.locator(".frame img")).to_have_js_property("naturalWidth", 400)
    tab.locator("#conflicts").get_by_role("button", name="Merge").click()
    assert ["a green crate", "one"] in chains(saved(tab, path))
    expect(tab.locator("#conflicts")).to_be_hidden()

    mark(tab, "Nobody").click()
    frame = tab.locator(".frame").bounding_box()
    scale = frame["width"] / 400
    drag(tab, *((frame["x"] + x * scale, frame["y"] + y * scale) for x, y in [(20, 30), (80, 90)]))
    assert saved(tab, path).mentions[5].regions[0].box == pytest.approx((20, 30, 80, 90), abs=1)
    press(tab, "ArrowRight", "Shift+ArrowDown")
    assert saved(tab, path).regions[3].box == pytest.approx((24, 30, 84, 93), abs=1)
    press(tab, "Delete", "b")
    tab.get_by_label("Box: a ball").click()
    document = saved(tab, path)
    assert (len(document.regions), document.mentions[5].record.regions) == (3, (2,))
    expect(tab.locator("#conflicts .chip")).to_contain_text(["a ball", "Nobody"])


def test_an_event_gets_inputs_results_and_relations(tab, annotate, tmp_path, samples):
    document = samples.bracketed("Mix [flour|f] and [milk|m]. Taste [the top|t].")
    deixis.write(document.replace(scheme="cutl"), path := tmp_path / "r.annotated.jsonl")
    annotate(path.name)
    press(tab, ".", "e", "i", "ArrowRight", "Enter", "i")
    mark(tab, "milk").click()
    saved(tab, path)
    tab.locator("mark[data-hidden]").click()
    tab.get_by_label("paraphrase").fill("batter")
    press(tab, "Enter")
    tab.locator(".node", has_text="batter").click()
    press(tab, "a")
    mark(tab, "the top").click()
    tab.get_by_role("combobox", name="Relation").select_option("meronymy")
    tab.get_by_role("dialog").get_by_role("button", name="Relate").click()
    links = saved(tab, path).links
    assert [(k.source.text, k.type, k.target.entity.name) for k in links] == [
        ("flour", "aggregation", "batter"),
        ("milk", "aggregation", "batter"),
        ("", "meronymy", "the top"),
    ]
    expect(tab.locator(".edge")).to_have_count(3)
    tab.get_by_label("Remove the relation meronymy").click()
    assert len(saved(tab, path).links) == 2
    mark(tab, "Mix").click()
    press(tab, "o")
    assert [link.type for link in saved(tab, path).links] == ["separation"] * 4
