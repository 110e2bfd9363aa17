"""Small models for one task, such as events, that work on top of a resolver's encoder."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import field, structs

from deixis.core import ModelError
from deixis.runtime.loading import MODELS
from deixis.runtime.manifest import Versioned
from deixis.runtime.onnx_backend import session

# Raised for a task whenever its heads' inputs change.
_REVISIONS = {"dialogue": 3, "events": 3}


class HeadsManifest(Versioned, frozen=True, kw_only=True):
    """The description of a task's folder, which holds `NAME.onnx` for each head.

    Attributes:
        base: The resolver whose states the heads read, if they read any.
        revision: Which of the task's sets of features the heads read.
        settings: The task's labels, vocabularies and thresholds.
    """

    task: str
    base: str | None = None
    revision: int = 1
    settings: dict[str, Any] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        Versioned.save(structs.replace(self, revision=_REVISIONS.get(self.task, 1)), folder)


class Heads:
    """The heads in a folder; by default, those bundled for the task. Threads may share them."""

    def __init__(self, task: str, folder: str | PathLike[str] | None = None) -> None:
        self.folder = MODELS / task if folder is None else Path(folder)
        self.manifest = HeadsManifest.load(self.folder)
        if self.manifest.task != task:
            raise ModelError(f"{folder} is a model for {self.manifest.task}; give one for {task}")
        if self.manifest.revision != _REVISIONS.get(task, 1):
            raise ModelError(f"{folder} is for another version's features; train it again")
        self._sessions = {path.stem: session(path) for path in self.folder.glob("*.onnx")}

    def run(self, head: str, **inputs: np.ndarray) -> list[np.ndarray]:
        """Return a head's outputs, in the order in which its module returned them."""
        if head not in self._sessions:
            raise ModelError(f"{self.folder / head}.onnx is missing; copy the model again")
        outputs: list[np.ndarray] = self._sessions[head].run(None, inputs)
        return outputs

    def probabilities(self, head: str, features: np.ndarray) -> np.ndarray:
        """Run a scikit-learn classifier: a row of class probabilities for each row of features."""
        return self.run(head, features=features.astype(np.float32, copy=False))[1]
