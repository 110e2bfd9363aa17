"""The benchmarks from text alone. Topics are predicted, and all documents are scored as one."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from deixis.api.events import LEMMA, link_events
from deixis.benchmarks.events import corpora
from deixis.benchmarks.events.scoring import in_parts, interval, pooled, restricted
from deixis.benchmarks.protocol import Trial
from deixis.core import Document, InputError, Mention


def evaluate_ecbplus(trial: Trial) -> dict[str, Any]:
    """Gold mentions with singletons; beside that, predicted ones without."""
    key = corpora.load_ecbplus(trial.data, trial.split)
    found = link_events(map(corpora.unlabelled, key), entities=False, model=model_of(trial))
    response = [_checked(gold, document) for gold, document in zip(key, found, strict=True)]
    chains = in_parts(key, {"": response}, singletons=False)[""]
    return _with_gold_mentions(key, trial) | {
        "predicted_conll_without_singletons": chains.conll,
        "predicted_interval": interval(chains),
        "predicted_trigger_f1": pooled(key, response)["mentions"].f1,
    }


def evaluate_gvc(trial: Trial) -> dict[str, Any]:
    """Gold mentions; those outside an incident are singletons."""
    return _with_gold_mentions(corpora.load_gvc(trial.data, trial.split), trial)


def evaluate_wec(trial: Trial) -> dict[str, Any]:
    """Gold mentions, each with the passage around it."""
    return _with_gold_mentions(corpora.load_wec(trial.data, trial.split), trial)


def evaluate_ecbplus_meta(trial: Trial) -> dict[str, Any]:
    """Gold mentions, reworded as metaphors."""
    return _with_gold_mentions(corpora.load_ecbplus_meta(trial.data, trial.split), trial)


def model_of(trial: Trial) -> str | PathLike[str] | None:
    """The events model that a trial names."""
    if callable(trial.model):
        raise InputError(f"a resolver cannot link events; give a model's folder, or {LEMMA!r}")
    return trial.model


def _with_gold_mentions(key: Sequence[Document], trial: Trial) -> dict[str, Any]:
    texts, spans = map(corpora.unlabelled, key), map(corpora.spans_of, key)
    found = link_events(texts, mentions=spans, model=model_of(trial))
    response = [document.replace(id=gold.id) for gold, document in zip(key, found, strict=True)]
    scores = pooled(key, response)
    return {
        "score": scores.conll,
        "metric": "CoNLL F1",
        "documents": len(key),
        "interval": interval(in_parts(key, {"": response})[""]),
        **scores.to_dict(),
        "conll_without_singletons": pooled(key, response, singletons=False).conll,
    }


def _checked(key: Document, response: Document) -> Document:
    """The whole article is linked, but only its checked sentences can be scored."""

    def is_checked(mention: Mention) -> bool:
        return any(start <= mention.start < end for start, end in key.metadata["checked"])

    return restricted(key, response, is_checked)
