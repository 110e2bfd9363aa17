"""Platt scaling, which makes a mention's score mean what it says."""

from math import exp, log

# A slope and an intercept for "first" mentions, and for later ones: "pronoun" or "linked".
Calibration = dict[str, tuple[float, float]]

_MARGIN = 1e-4


def logit(probability: float) -> float:
    """The log-odds, kept finite."""
    probability = min(max(probability, _MARGIN), 1 - _MARGIN)
    return log(probability / (1 - probability))


def calibrate(probability: float, line: tuple[float, float] | None) -> float:
    """Pass the log-odds through a fitted slope and intercept."""
    slope, intercept = line or (1.0, 0.0)
    return round(1 / (1 + exp(-slope * logit(probability) - intercept)), 4)
