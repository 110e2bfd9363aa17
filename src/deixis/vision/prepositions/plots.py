"""The paper's two kinds of figure, as PNG data. They need matplotlib."""

import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from deixis.core import MissingExtraError
from deixis.formats.pictures.visen import Triple
from deixis.vision.prepositions.report import Report

_GRID = 64
_COLUMNS = 6


def confusion_plot(report: Report) -> bytes:
    """The confusion matrix, with each right preposition's row summing to 1."""
    rows = list(report.confusion)
    columns = list(
        dict.fromkeys([*rows, *(name for row in report.confusion.values() for name in row)])
    )
    counts = np.array([[report.confusion[row].get(name, 0) for name in columns] for row in rows])
    figure = _figure(3.5 + len(columns) / 6, 2.5 + len(rows) / 6)
    axes = figure.subplots()
    figure.colorbar(axes.imshow(counts / counts.sum(1, keepdims=True), "Blues", vmin=0, vmax=1))
    axes.set_xticks(range(len(columns)), columns, rotation=90, parse_math=False)
    axes.set_yticks(range(len(rows)), rows, parse_math=False)
    axes.set(xlabel="predicted", ylabel="right")
    return _png(figure)


def box_plot(triples: Sequence[Triple]) -> bytes:
    """For each preposition, where in the picture its trajectors (red) and landmarks (blue) lie."""
    counts = Counter(triple.preposition for triple in triples).most_common()
    rows = -(-len(counts) // _COLUMNS)
    figure = _figure(1.7 * _COLUMNS, 1.9 * rows)
    for number, (name, count) in enumerate(counts, 1):
        own = [triple for triple in triples if triple.preposition == name]
        sizes = np.array([triple.size * 2 for triple in own])
        red = _coverage(np.array([triple.trajector_box for triple in own]) / sizes)
        blue = _coverage(np.array([triple.landmark_box for triple in own]) / sizes)
        axes = figure.add_subplot(rows, _COLUMNS, number, xticks=[], yticks=[])
        axes.imshow(np.dstack([1 - 0.7 * blue, (1 - 0.8 * red) * (1 - 0.8 * blue), 1 - 0.7 * red]))
        axes.set_title(f"{name} ({count:,})", fontsize=10, parse_math=False)
    return _png(figure)


def _coverage(boxes: np.ndarray) -> np.ndarray:
    """How many boxes cover each cell of a grid, as a share of the most."""
    cells = (np.arange(_GRID) + 0.5) / _GRID
    across, down = (((boxes[:, [i]] <= cells) & (cells <= boxes[:, [i + 2]])) * 1.0 for i in (0, 1))
    counts = down.T @ across
    return np.asarray(counts / max(counts.max(), 1))


def _figure(width: float, height: float) -> Any:
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError as error:
        raise MissingExtraError("train") from error
    return Figure((width, height), layout="constrained")


def _png(figure: Any) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
