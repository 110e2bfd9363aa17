"""Platt scaling, which makes a mention's score mean what it says."""

from math import exp, log

_MARGIN = 1e-4


def case_of(kind: str | None, *, is_first: bool) -> str:
    """Which of the manifest's calibration lines a mention's score takes."""
    return "first" if is_first else "pronoun" if kind == "pronoun" else "linked"


def logit(probability: float) -> float:
    """The log-odds, kept finite."""
    probability = min(max(probability, _MARGIN), 1 - _MARGIN)
    return log(probability / (1 - probability))


def calibrate(probability: float, line: tuple[float, float] | None) -> float:
    """Pass the log-odds through a fitted slope and intercept."""
    slope, intercept = line or (1.0, 0.0)
    return round(1 / (1 + exp(-slope * logit(probability) - intercept)), 4)
