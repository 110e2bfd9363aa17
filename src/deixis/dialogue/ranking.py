"""Turns the features of a mention's options into probabilities."""

from collections.abc import Callable
from functools import cache
from os import PathLike

import numpy as np

from deixis.dialogue.referent import Reference
from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats

TASK, HEAD = "dialogue", "ranker"

# Gives a logit for each row of features. The mention is there for those who collect examples.
Ranker = Callable[[Reference, Floats], Floats]


def rules_of_thumb(_: Reference, features: Floats) -> Floats:
    """The ranker that has learnt nothing."""
    return features[:, 0]


def load_ranker(folder: str | PathLike[str] | None = None) -> Ranker:
    """The ranker in a folder; by default the bundled one."""
    heads = _bundled() if folder is None else Heads(TASK, folder)
    return lambda _, features: heads.run(HEAD, features=features)[0]


def softmax(logits: Floats) -> list[float]:
    """Probabilities that sum to one."""
    weights = np.exp(logits - logits.max())
    probabilities: list[float] = (weights / weights.sum()).tolist()
    return probabilities


@cache
def _bundled() -> Heads:
    return Heads(TASK)
