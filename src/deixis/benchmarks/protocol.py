"""What a benchmark is, and what one run of it is given."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from deixis.benchmarks.prediction import Predict, Progress


@dataclass(frozen=True)
class Trial:
    """One run of a benchmark.

    Attributes:
        data: The folder that holds a folder for each corpus.
        model: What the user chose; None means the bundled default for the task.
    """

    data: Path
    split: str
    model: str | PathLike[str] | Predict | None = None
    fold: int | None = None
    progress: Progress | None = None


@dataclass(frozen=True)
class Benchmark:
    """A protocol, the folder of its corpus, and its splits, default first.

    `run` returns JSON values: `score`, the `metric` that it is, a `signature`, and any others.
    """

    run: Callable[[Trial], dict[str, Any]]
    corpus: str
    splits: tuple[str, ...]
