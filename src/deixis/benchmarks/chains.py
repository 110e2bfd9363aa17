"""The benchmarks whose corpora label whole chains. Their headline is the CoNLL score."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from deixis.benchmarks import corpora
from deixis.benchmarks.prediction import Predictor
from deixis.core import Document
from deixis.metrics import Scores, score_documents

_BOOTSTRAP_SAMPLES = 1000


def evaluate_ontogum(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """From raw text; exact spans; no singletons."""
    key = corpora.load_ontogum(data, split).documents
    return _report(key, score_documents(key, predictor.from_text(key), singletons=False))


def evaluate_gum(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """From raw text; exact spans; singletons count. CorefUD's settings are reported beside."""
    key = corpora.load_gum(data, split).documents
    response = predictor.from_text(key)
    return _report(key, score_documents(key, response)) | {
        "conll_without_singletons": score_documents(key, response, singletons=False).conll,
        "conll_as_corefud": score_documents(key, response, reference="corefud").conll,
    }


def evaluate_litbank(data: Path, split: str, predictor: Predictor, fold: int = 0) -> dict[str, Any]:
    """From tokens and sentences; exact spans; singletons count; one of the ten folds."""
    key = corpora.load_litbank(data, split, fold).documents
    response = predictor.from_tokens(key)
    return _report(key, score_documents(key, response)) | {
        "conll_without_singletons": score_documents(key, response, singletons=False).conll,
        "fold": fold,
    }


def evaluate_fantasycoref(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """From tokens and sentences; whole tales; exact spans; no singletons."""
    key = corpora.load_fantasycoref(data, split).documents
    return _report(key, score_documents(key, predictor.from_tokens(key), singletons=False))


def evaluate_codi_crac(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """From tokens and speakers; singletons and split antecedents count; the corpora's mean."""
    key = corpora.load_codi_crac(data, split).documents
    pairs: dict[str, list[tuple[Document, Document]]] = defaultdict(list)
    for document, result in zip(key, predictor.from_tokens(key), strict=True):
        pairs[document.metadata["corpus"]].append((document, result))
    scores = {
        name: score_documents(*zip(*documents, strict=True), reference="ua")
        for name, documents in pairs.items()
    }
    return {
        "score": fmean(part.conll for part in scores.values()),
        "metric": "mean CoNLL F1",
        "documents": len(key),
        "corpora": {name: part.to_dict() for name, part in scores.items()},
        "signature": next(iter(scores.values())).signature,
    }


def _report(key: Sequence[Document], scores: Scores) -> dict[str, Any]:
    return {
        "score": scores.conll,
        "metric": "CoNLL F1",
        "documents": len(key),
        "interval": scores.intervals(_BOOTSTRAP_SAMPLES)["conll"] if len(key) > 1 else None,
        **scores.to_dict(),
    }
