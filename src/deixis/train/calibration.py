"""Fits mention scores to how often mentions are right, on development documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from deixis.core import Document, Mention
from deixis.linking.calibration import case_of, logit

_FEWEST = 100
_BINS = 10
_Outcome = tuple[str, float, bool]


def fit_calibration(
    key: Sequence[Document], response: Sequence[Document]
) -> dict[str, tuple[float, float]]:
    """The slope and intercept for each case, from a response with uncalibrated scores."""
    cases: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for case, score, right in outcomes(key, response):
        cases[case].append((logit(score), right))
    return {case: _fit_line(seen) for case, seen in cases.items() if len(seen) >= _FEWEST}


def calibration_error(key: Sequence[Document], response: Sequence[Document]) -> float:
    """Expected calibration error over the mentions in chains, in ten bins of equal width."""
    seen = [outcome[1:] for outcome in outcomes(key, response)]
    scores, right = np.array(seen, float).reshape(-1, 2).T
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / max(len(scores), 1))


def outcomes(key: Sequence[Document], response: Sequence[Document]) -> Iterator[_Outcome]:
    """For each mention in a predicted chain: its case, its score, and whether it is right.

    A first mention is right if it starts a true chain. A later one is right if it truly corefers
    with an earlier mention of its chain, and with a name or noun if there is one among those.
    """
    for truth, predicted in zip(key, response, strict=True):
        by_head = _by_head(truth, predicted)
        for chain in predicted.chains:
            named, all_earlier = set(), set()
            for position, mention in enumerate(chain.mentions):
                true = by_head.get(mention)
                if true is None:
                    right = False
                elif position:
                    right = true.entity in (named or all_earlier)
                else:
                    right = true is true.entity.mentions[0]
                yield case_of(mention.kind, is_first=not position), mention.score or 0.0, right
                all_earlier.add(true and true.entity)
                if mention.kind != "pronoun":
                    named.add(true and true.entity)


def _by_head(truth: Document, predicted: Document) -> dict[Mention, Mention]:
    """Pair each mention with the true one of the same span, or else one that shares an end."""
    by_end: dict[tuple[str, int], list[Mention]] = defaultdict(list)
    for true in truth.mentions:
        by_end["start", true.start].append(true)
    paired = {}
    for mention in predicted.mentions:
        head_end = mention.head[1] if mention.head else mention.end
        near = [true for true in by_end["start", mention.start] if true.end >= head_end]
        if mention.kind == "pronoun":
            near = [true for true in near if true.end == mention.end]
        if near:
            paired[mention] = min(near, key=lambda true: abs(true.end - mention.end))
    return paired


def _fit_line(seen: list[tuple[float, bool]]) -> tuple[float, float]:
    logits, right = np.array(seen, float).T
    signs = 2 * right - 1
    fitted = minimize(lambda line: -log_expit(signs * (line[0] * logits + line[1])).mean(), [1, 0])
    return round(float(fitted.x[0]), 4), round(float(fitted.x[1]), 4)
