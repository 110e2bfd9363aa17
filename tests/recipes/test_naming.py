import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import deixis
from deixis.api.recipes import EndpointNamer, HubNamer

TEXT = "Sift the flour. Whisk in the eggs and milk."


@pytest.fixture
def endpoint():
    """An OpenAI-compatible server on loopback. The path's first part chooses how it answers."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, self.headers["Authorization"], body))
            mode = self.path.split("/")[1]
            reply = {"choices": [{"message": {"content": '"Crepe batter."\n'}}] * (mode == "v1")}
            self.send_response(int(mode) if mode.isdigit() else 200)
            self.send_header("Location", "/v1/chat/completions")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_an_endpoint_names_a_mixture_from_its_history(endpoint, monkeypatch, texts):
    url, requests = endpoint
    monkeypatch.setenv("DEIXIS_API_KEY", "secret")
    recipe = deixis.track(TEXT, namer=EndpointNamer(f"{url}/v1/", "tiny"))
    assert [texts(event.results) for event in recipe.events] == [["sifted flour"], ["crepe batter"]]
    ((path, key, body),) = requests
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer secret", "tiny")
    assert body["messages"][-1]["content"] == "whisk(eggs, milk, sift(flour))"


def test_the_command_takes_an_endpoint(endpoint, command):
    url, _ = endpoint
    result = command("recipe", "-t", TEXT, "--endpoint", f"{url}/v1", "--namer", "tiny")
    assert '"paraphrase":"crepe batter"' in result.stdout


@pytest.mark.parametrize(
    ("mode", "message"), [("401", "answered 401"), ("302", "answered 302"), ("empty", "OpenAI's")]
)
def test_a_failure_is_one_line_and_no_redirect_is_followed(endpoint, mode, message):
    url, requests = endpoint
    with pytest.raises(deixis.ModelError, match=message):
        deixis.track(TEXT, namer=EndpointNamer(f"{url}/{mode}", "tiny"))
    assert len(requests) == 1


def test_an_endpoint_must_be_a_url():
    with pytest.raises(deixis.InputError, match="no URL"):
        EndpointNamer("models.txt", "tiny")


def test_an_answer_that_is_no_name_leaves_the_prefix_form():
    recipe = deixis.track(TEXT, namer=lambda histories: ["It is " * 9 for _ in histories])
    assert recipe.dish.paraphrase == deixis.track(TEXT).dish.paraphrase


def test_a_hub_model_gives_the_same_names_alone_and_in_a_batch():
    namer = HubNamer("google/flan-t5-small")
    histories = ["fry(slice(mushrooms), garlic, butter)", "mix(oil, vinegar)"]
    names = namer(histories)
    assert all(names)
    assert names[1:] == namer(histories[1:])
