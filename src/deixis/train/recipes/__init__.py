"""Training for the recipe tracker: `rebuild` makes the bundled model, and `fit` adapts it."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from deixis.core import Document
from deixis.runtime.heads import HeadsManifest


def rebuild(data: Path, output: Path) -> HeadsManifest:
    """Train every head from the corpora in `data`."""
    from deixis.train.recipes import building

    return building.rebuild(data, output)


def fit(documents: Iterable[Document], output: str | PathLike[str]) -> HeadsManifest:
    """Adapt the bundled model to corrected recipes, and write a folder that `Tracker` takes."""
    from deixis.train.recipes import building

    return building.adapt(list(documents), Path(output))
