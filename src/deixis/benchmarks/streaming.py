"""What is lost by reading a sentence at a time, and by writing chains as Link-Append actions."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from deixis.benchmarks.corpora import load_ontogum
from deixis.benchmarks.protocol import Trial
from deixis.core import Document, InputError, Span
from deixis.metrics import score_documents

if TYPE_CHECKING:
    from deixis.api.resolver import Resolver


def evaluate_stream(trial: Trial) -> dict[str, Any]:
    """OntoGUM from raw text, fed a sentence at a time, beside the same model on whole texts."""
    from deixis.api.resolver import Resolver

    if callable(trial.model):
        raise InputError("this benchmark needs a model's name or folder")
    key = load_ontogum(trial.data, trial.split).documents
    resolver = Resolver(trial.model or "small", scheme="ontonotes")
    results: Iterable[Document] = (_streamed(resolver, document.text) for document in key)
    results = trial.progress(results, len(key)) if trial.progress else results
    streamed = score_documents(key, list(results), singletons=False)
    whole = score_documents(key, list(resolver.pipe(d.text for d in key)), singletons=False)
    return {
        "score": streamed.conll,
        "metric": "CoNLL F1",
        "whole_documents": whole.conll,
        "signature": streamed.signature,
    }


def _streamed(resolver: Resolver, text: str) -> Document:
    from deixis.text.sentences import split_sentences

    stream = resolver.stream()
    starts = [sentence.start for sentence in split_sentences(text)[1:]]
    for start, end in pairwise([0, *starts, len(text)]):
        stream.feed(text[start:end])
    stream.flush()
    return stream.document


def evaluate_oracle(trial: Trial) -> dict[str, Any]:
    """The share of OntoGUM's links that survive being written as actions and decoded."""
    from deixis.linking.link_append.lessons import lessons
    from deixis.linking.link_append.state import State
    from deixis.runtime.interface import LINK_APPEND_PIECES
    from deixis.runtime.loading import load_tokenizer, model_folder

    tokenizer = load_tokenizer(model_folder("small"))
    size = cache(lambda word: len(tokenizer.encode(word, add_special_tokens=False)))
    key, response = load_ontogum(trial.data, trial.split).documents, []
    for document in key:
        state = State(size, LINK_APPEND_PIECES)
        for _ in lessons(document, state):
            pass
        chains: dict[int, list[Span]] = {}
        for mention, number in state.chains.items():
            chains.setdefault(number, []).append(mention)
        response.append(Document.from_chains(document.text, chains.values()))
    scores = score_documents(key, response, singletons=False)
    return {"score": scores.to_dict()["muc"]["recall"], "metric": "MUC recall", **scores.to_dict()}
