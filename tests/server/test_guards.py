import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from deixis import InputError
from deixis.server.guards import Guard
from deixis.server.listening import Listener

TOKEN = "a-token-for-these-tests"


def client(token=None):
    app = FastAPI()

    @app.api_route("/", methods=["GET", "POST"])
    async def size(request: Request):
        return len(await request.body())

    return TestClient(Guard(app, 100, token), base_url="http://localhost:8000")


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:1", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_pass(host):
    response = client().get("/", headers={"host": host})
    assert (response.status_code, response.headers["x-frame-options"]) == (200, "DENY")


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "site.example"},
        {"host": "localhost.site.example"},
        {"host": "127.0.0.1@site.example"},
        {"host": ""},
        {"origin": "http://site.example"},
        {"origin": "http://localhost:8001"},
        {"origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(headers):
    assert client().post("/", headers=headers).status_code == 403


def test_the_servers_own_page_may_post():
    assert client().post("/", headers={"origin": "http://localhost:8000"}).status_code == 200


def test_a_body_is_limited_whether_or_not_it_declares_its_size():
    assert client().post("/", content=b"x" * 100).json() == 100
    for content in (b"x" * 101, iter([b"x" * 60, b"x" * 60])):
        response = client().post("/", content=content)
        assert response.status_code == 413
        assert "100 bytes" in response.json()["detail"]


def test_a_token_is_needed_once_there_is_one():
    guarded = client(TOKEN)
    for headers in ({}, {"authorization": "Bearer wrong"}, {"authorization": b"Bearer \xe9"}):
        assert guarded.get("/?token=wrong", headers=headers).status_code == 401
    headers = {"authorization": f"Bearer {TOKEN}", "host": "proxy.example"}
    assert guarded.get("/", headers=headers).status_code == 200
    assert guarded.get("/", headers=headers | {"origin": "http://site.example"}).status_code == 403


def test_a_browser_trades_the_token_for_a_cookie():
    browser = client(TOKEN)
    assert browser.get(f"/?token={TOKEN}").url == "http://localhost:8000/"
    assert browser.post("/").status_code == 200


def test_only_loopback_goes_without_a_token():
    with Listener() as local, Listener("0.0.0.0") as public:
        assert local.url == f"http://127.0.0.1:{local.port}/"
        assert len(public.token) >= 32
        assert public.url.endswith(f"?token={public.token}")


def test_a_taken_port_and_a_weak_token_are_explained():
    with Listener() as first, pytest.raises(InputError, match="choose another --host or --port"):
        Listener(port=first.port)
    with pytest.raises(InputError, match="16 or more"):
        Listener(token="secret")
