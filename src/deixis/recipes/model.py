"""The trained parts of the tracker, which read the bundled resolver's states."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np

from deixis.recipes.memory import Row
from deixis.recipes.tagging import tagger_inputs
from deixis.recipes.words import Words
from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats

TASK, TAGGER, BRIDGE = "recipes", "tagger", "bridge"


class Model(Heads):
    """The heads in a folder; by default the bundled ones."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        super().__init__(TASK, folder)

    def tag(self, words: Words) -> tuple[Floats, Floats]:
        """Each word's labels in CUTL's scheme, and in RecipeRef's."""
        nodes, anaphora = self.run(TAGGER, **tagger_inputs(words))
        return nodes, anaphora

    def judge(self, head: str, rows: list[Row], pairs: Sequence[tuple[Any, Any]]) -> list[float]:
        scores: list[float] = self.probabilities(head, np.array(rows, np.float32))[:, 1].tolist()
        return scores
