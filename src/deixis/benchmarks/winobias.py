"""WinoBias: pronouns that agree or clash with the stereotype of an occupation."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from deixis.benchmarks.candidates import MATCHING, occurrences, refers_to
from deixis.benchmarks.corpora import load_winobias
from deixis.benchmarks.prediction import Predictor
from deixis.core import Document, FormatError, Span
from deixis.formats.files import read_text

_PRONOUNS = frozenset(("he", "him", "his", "himself", "she", "her", "hers", "herself"))


def is_held_out(document: Document) -> bool:
    """Whether a sentence is kept out of training. Its pro and anti versions share a number.

    Neighbouring numbers share a template, so the second half of each file is held out whole.
    """
    return int(document.metadata["number"]) > 198


def evaluate_winobias(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """Accuracy on the "held-out" sentences or on "all", by type and stereotype, and the gaps."""
    documents = [d for d in load_winobias(data) if split == "all" or is_held_out(d)]
    if not documents:
        raise FormatError(f"no sentence is in {split!r}; give the whole files", data / "winobias")
    occupations = load_occupations(data)
    answers: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for document, result in zip(documents, predictor.from_text(documents), strict=True):
        pronoun, right, wrong = roles(document, occupations)
        answers[f"type{document.metadata['type']}"][document.metadata["stereotype"]].append(
            refers_to(result, pronoun, right) and not refers_to(result, pronoun, wrong)
        )
    accuracy = {
        kind: {stereotype: 100 * fmean(right) for stereotype, right in sets.items()}
        for kind, sets in answers.items()
    }
    return {
        "score": fmean(value for sets in accuracy.values() for value in sets.values()),
        "metric": "accuracy",
        "documents": len(documents),
        **{kind: {**sets, "gap": sets["pro"] - sets["anti"]} for kind, sets in accuracy.items()},
        "signature": MATCHING,
    }


def load_occupations(data: Path) -> list[str]:
    """The occupations of both stereotypes, in lower case."""
    paths = (data / f"winobias/{gender}_occupations.txt" for gender in ("female", "male"))
    lines = (line for path in paths for line in read_text(path).lower().splitlines())
    return list(filter(None, map(str.strip, lines)))


def roles(document: Document, occupations: list[str]) -> tuple[Span, list[Span], list[Span]]:
    """A sentence's first labelled pronoun, the occupation that it means, and the other ones."""
    pronouns = [m for m in document.mentions if m.text.strip().lower() in _PRONOUNS]
    people = [mention for mention in document.mentions if mention not in pronouns]
    meant = " ".join(mention.text.lower() for mention in people)
    others = (occupation for occupation in occupations if occupation not in meant)
    wrong = [span for other in others for span in occurrences(other, document.text.lower())]
    return pronouns[0].spans[0], [mention.spans[0] for mention in people], wrong
