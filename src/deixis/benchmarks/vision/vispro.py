"""Pronoun resolution on VisPro, from the text alone."""

from collections import Counter
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from deixis.api.resolver import Resolver
from deixis.benchmarks.prediction import Predictor
from deixis.benchmarks.protocol import Trial
from deixis.core import Document, Span
from deixis.formats import read
from deixis.metrics import Score


def evaluate_vispro(trial: Trial) -> dict[str, Any]:
    """Precision, recall and F1 over the antecedents of pronouns that have one in the text.

    The model finds its own mentions. A candidate counts as chosen if a mention in the pronoun's
    chain has its span or, failing any such candidate, is closest to it among those round its head.
    """
    key = read(trial.data / f"vispro/{trial.split}.vispro.1.1.jsonlines.gz", "vispro").documents
    model = trial.model or "small"
    predict = model if callable(model) else Resolver(model).pipe
    counts: dict[str, Counter[str]] = {
        name: Counter() for name in ("all", "discussed", "not_discussed")
    }
    for document, response in zip(
        key, Predictor(predict, trial.progress).from_tokens(key), strict=True
    ):
        for pronoun in document.metadata["pronoun_info"]:
            if pronoun["reference_type"] == 0:
                (span,) = _spans(document, [pronoun["current_pronoun"]])
                right = set(_spans(document, pronoun["correct_NPs"]))
                candidates = right.union(_spans(document, pronoun["candidate_NPs"]))
                chosen = _chosen(response, span, sorted(candidates))
                for name in ("all", "not_discussed" if pronoun["not_discussed"] else "discussed"):
                    counts[name].update(
                        both=len(chosen & right), right=len(right), chosen=len(chosen), pronouns=1
                    )
    scores = {
        name: asdict(Score.from_counts(c["both"], c["right"], c["both"], c["chosen"]))
        | {"pronouns": c["pronouns"]}
        for name, c in counts.items()
    }
    signature = f"mentions:predicted|caption:in-place|picture:no|deixis:{version('deixis')}"
    return {"score": scores["all"]["f1"], "metric": "pronoun F1", **scores, "signature": signature}


def _spans(document: Document, words: list[list[int]]) -> list[Span]:
    return [(document.tokens[first].start, document.tokens[last].end) for first, last in words]


def _chosen(response: Document, pronoun: Span, candidates: list[Span]) -> set[Span]:
    chain = next((m.entity.mentions for m in response.mentions if m.spans == (pronoun,)), ())
    chosen = set()
    for mention in chain:
        start, end = mention.head or mention.spans[0]
        around = [span for span in candidates if span[0] <= start and end <= span[1]]
        if around and mention.kind != "pronoun":
            chosen.add(
                min(around, key=lambda s: abs(s[0] - mention.start) + abs(s[1] - mention.end))
            )
    return chosen
