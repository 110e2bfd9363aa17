"""The subgraph form of paraphrase: a language model reads a result's history and names it."""

import http.client
import os
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from deixis.core import InputError, ModelError
from deixis.recipes.graph import Product
from deixis.recipes.paraphrase import history
from deixis.recipes.words import Words

# Gives a short name for each history, such as "batter" for "whisk(flour, eggs, milk)".
Namer = Callable[[Sequence[str]], Sequence[str]]

KEY_VARIABLE = "DEIXIS_API_KEY"
INSTRUCTION = "Give a short name for the food that results from these cooking steps."
EXAMPLES = (
    ("whisk(sift(flour), eggs, milk)", "batter"),
    ("fry(slice(onions), butter)", "fried onions"),
    ("simmer(add(crush(tomatoes), garlic, basil))", "tomato sauce"),
    ("mix(sugar, cinnamon, nutmeg)", "spiced sugar"),
)
_MOST_WORDS = 8
_SECONDS = 120
_MOST_BYTES = 2**20


def subgraph_names(products: Sequence[Product], words: Words, namer: Namer) -> dict[Product, str]:
    """Ask once for each history. A result with one ingredient keeps its prefix form."""
    histories = {p: history(p, words) for p in products}
    histories = {p: text for p, text in histories.items() if "(" in text and "," in text}
    distinct = list(dict.fromkeys(histories.values()))
    answers = dict(zip(distinct, map(_tidy, namer(distinct)), strict=True)) if distinct else {}
    return {product: answers[text] for product, text in histories.items() if answers[text]}


def _tidy(answer: str) -> str:
    """The answer if it looks like a name, and otherwise nothing."""
    name = answer.strip().partition("\n")[0].strip(" .\"'*`").lower()
    return name if len(name.split()) <= _MOST_WORDS and "(" not in name else ""


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: object) -> None:
        """The recipe and the key go to the address that the user named, and to no other."""


def chat(steps: str) -> list[dict[str, str]]:
    """The messages that ask a chat model for one name."""
    messages = [{"role": "system", "content": f"{INSTRUCTION} Reply with the name alone."}]
    for example, name in EXAMPLES:
        messages += [{"role": "user", "content": example}, {"role": "assistant", "content": name}]
    return [*messages, {"role": "user", "content": steps}]


@dataclass(frozen=True)
class EndpointNamer:
    """Asks a model behind an OpenAI-compatible API, such as "http://localhost:11434/v1".

    Only the histories are sent. The key, if one is needed, is read from `DEIXIS_API_KEY`.
    """

    url: str
    model: str

    def __post_init__(self) -> None:
        if not self.url.startswith(("http://", "https://")):
            raise InputError(f"the endpoint {self.url!r} is no URL; start it with http or https")

    def __call__(self, histories: Sequence[str]) -> list[str]:
        return [self._ask(steps) for steps in histories]

    def _ask(self, steps: str) -> str:
        url = self.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        body = {"model": self.model, "messages": chat(steps), "temperature": 0}
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            headers["Authorization"] = f"Bearer {key}"
        try:
            request = urllib.request.Request(url, msgspec.json.encode(body), headers)
            with urllib.request.build_opener(_NoRedirects).open(request, timeout=_SECONDS) as reply:
                completion = msgspec.json.decode(reply.read(_MOST_BYTES), type=_Completion)
            return completion.choices[0].message.content or ""
        except urllib.error.HTTPError as error:
            remedy = f"check the address, the model's name and {KEY_VARIABLE}"
            raise ModelError(f"{url} answered {error.code} {error.reason}; {remedy}") from error
        except (msgspec.DecodeError, IndexError) as error:
            raise ModelError(f"{url} did not answer as OpenAI's API does; check it") from error
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise ModelError(f"cannot reach {url} ({cause}); check that it is running") from error
        except ValueError as error:
            # Its message could quote the key.
            raise InputError(f"the endpoint or {KEY_VARIABLE} is malformed; correct it") from error
