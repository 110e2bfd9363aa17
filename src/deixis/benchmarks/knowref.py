"""KnowRef (Emami et al. 2019): hard pronouns whose two candidates have the same gender."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from deixis.benchmarks.candidates import MATCHING, occurrences, refers_to
from deixis.benchmarks.prediction import Predictor
from deixis.core import Document, FormatError, Segment, Span, Token
from deixis.formats.files import read_text

_OUTCOMES = {
    (True, False): "correct",
    (False, True): "incorrect",
    (True, True): "both",
    (False, False): "neither",
}
_Words = tuple[Annotated[str, msgspec.Meta(min_length=1)]]


class _Row(msgspec.Struct):
    """The file's `correct_candidate_idx` is left out: it contradicts `correct_candidate`."""

    sentence_with_pronoun: Annotated[str, msgspec.Meta(pattern=r"\[[^\[\]]+\]")]
    candidate0: _Words
    candidate1: _Words
    correct_candidate: _Words


@dataclass(frozen=True)
class Question:
    """A sentence, its pronoun, and every place where each candidate is named."""

    document: Document
    pronoun: Span
    right: list[Span]
    wrong: list[Span]


def load_knowref(data: Path, split: str) -> list[Question]:
    """Read the questions of a split."""
    path = data / f"knowref/knowref_{split}.json"
    try:
        rows = msgspec.json.decode(
            read_text(path), type=Annotated[list[_Row], msgspec.Meta(min_length=1)]
        )
    except msgspec.MsgspecError as error:
        raise FormatError(f"{error}; give KnowRef's file unchanged", path) from None
    return list(map(_question, rows))


def evaluate_knowref(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """Accuracy. A pronoun that is linked to both candidates, or to neither, is wrong."""
    questions = load_knowref(data, split)
    results = predictor.from_tokens([question.document for question in questions])
    outcomes = Counter(
        _OUTCOMES[refers_to(result, q.pronoun, q.right), refers_to(result, q.pronoun, q.wrong)]
        for q, result in zip(questions, results, strict=True)
    )
    shares = {name: 100 * outcomes[name] / len(questions) for name in _OUTCOMES.values()}
    decided = outcomes["correct"] + outcomes["incorrect"]
    return {
        "score": shares["correct"],
        "metric": "accuracy",
        "documents": len(questions),
        **shares,
        "accuracy_when_decided": 100 * outcomes["correct"] / decided if decided else None,
        "accuracy_with_guessing": shares["correct"] + (shares["both"] + shares["neither"]) / 2,
        "signature": MATCHING,
    }


def _question(row: _Row) -> Question:
    before, pronoun, *rest = re.split(r"[\[\]]", row.sentence_with_pronoun)
    text = "".join([before, pronoun, *rest])
    tokens = tuple(Token(*word.span()) for word in re.finditer(r"\S+", text))
    other = row.candidate1 if row.candidate0 == row.correct_candidate else row.candidate0
    right, wrong = occurrences(*row.correct_candidate, text), occurrences(*other, text)
    return Question(
        Document(text, tokens=tokens, segments=(Segment(0, len(text)),)),
        (len(before), len(before) + len(pronoun)),
        _outside(right, wrong),
        _outside(wrong, right),
    )


def _outside(spans: list[Span], others: list[Span]) -> list[Span]:
    """Drop a candidate where it is only a part of the other, as "Ada" is of "Ada's aunt"."""
    return [(a, b) for a, b in spans if not any(c <= a and b <= d for c, d in others)]
