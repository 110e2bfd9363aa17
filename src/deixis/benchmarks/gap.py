"""GAP (Webster et al. 2018): which of two names a pronoun means, with the names not given."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from deixis.benchmarks.candidates import MATCHING, refers_to
from deixis.benchmarks.corpora import load_gap
from deixis.benchmarks.prediction import Predictor
from deixis.metrics import Score

_MASCULINE = ("he", "him", "his")


def evaluate_gap(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """F1 over the two decisions for each pronoun, by gender, and feminine over masculine F1."""
    documents = load_gap(data, split).documents
    decisions: dict[str, Counter[tuple[bool, bool]]] = {
        "masculine": Counter(),
        "feminine": Counter(),
    }
    for document, result in zip(documents, predictor.from_text(documents), strict=True):
        roles = {mention.record.attributes["role"]: mention for mention in document.mentions}
        pronoun = roles.pop("pronoun")
        decisions["masculine" if pronoun.text.lower() in _MASCULINE else "feminine"].update(
            (name.entity is pronoun.entity, refers_to(result, pronoun.spans[0], name.spans))
            for name in roles.values()
        )
    overall = _score(decisions["masculine"] + decisions["feminine"])
    masculine, feminine = map(_score, decisions.values())
    return {
        "score": overall.f1,
        "metric": "F1",
        "documents": len(documents),
        "overall": asdict(overall),
        "masculine": asdict(masculine),
        "feminine": asdict(feminine),
        "bias": feminine.f1 / masculine.f1 if masculine.f1 else None,
        "signature": MATCHING,
    }


def _score(decisions: Counter[tuple[bool, bool]]) -> Score:
    right = decisions[True, True]
    wanted, given = right + decisions[True, False], right + decisions[False, True]
    return Score.from_counts(right, wanted, right, given)
