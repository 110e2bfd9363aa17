"""Fits mention scores to how often mentions are right, on development documents."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from deixis.core import Document
from deixis.linking.calibration import Calibration, logit
from deixis.metrics.calibration import outcomes

_FEWEST = 100


def fit_calibration(key: Sequence[Document], response: Sequence[Document]) -> Calibration:
    """The slope and intercept for each case, from a response with uncalibrated scores."""
    cases: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for mention, right in outcomes(key, response):
        later = "pronoun" if mention.kind == "pronoun" else "linked"
        case = "first" if mention is mention.entity.mentions[0] else later
        cases[case].append((logit(mention.score or 0), right))
    return {case: _fit_line(seen) for case, seen in cases.items() if len(seen) >= _FEWEST}


def _fit_line(seen: list[tuple[float, bool]]) -> tuple[float, float]:
    logits, right = np.array(seen, float).T
    signs = 2 * right - 1
    fitted = minimize(lambda line: -log_expit(signs * (line[0] * logits + line[1])).mean(), [1, 0])
    return round(float(fitted.x[0]), 4), round(float(fitted.x[1]), 4)
