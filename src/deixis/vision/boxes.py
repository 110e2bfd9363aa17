"""Arithmetic on boxes. The last axis is `(x0, y0, x1, y1)`, and the others broadcast."""

from collections.abc import Sequence

import numpy as np

from deixis.core import Document, Region
from deixis.runtime.interface import Floats

# Keeps ratios finite for a box with no width or height.
_TINY = 1e-6


def unit_boxes(regions: Sequence[Region], document: Document) -> Floats:
    """The boxes of regions in a document's first picture, in shares of its width and height."""
    image = document.images[0]
    boxes = np.array([region.box for region in regions], np.float32).reshape(-1, 4)
    return np.asarray(boxes / np.array([image.width, image.height] * 2, np.float32), np.float32)


def sides(boxes: Floats) -> Floats:
    """Widths and heights."""
    lengths: Floats = np.maximum(boxes[..., 2:] - boxes[..., :2], _TINY)
    return lengths


def centres(boxes: Floats) -> Floats:
    """Middle points."""
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def areas(boxes: Floats) -> Floats:
    """Width times height."""
    lengths = sides(boxes)
    return lengths[..., 0] * lengths[..., 1]


def enclosing(first: Floats, second: Floats) -> Floats:
    """The least box that holds both."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    return np.concatenate([low[..., :2], high[..., 2:]], -1)


def intersection(first: Floats, second: Floats) -> Floats:
    """The area that both cover."""
    across, down = (
        np.minimum(first[..., i + 2], second[..., i + 2])
        - np.maximum(first[..., i], second[..., i])
        for i in (0, 1)
    )
    shared: Floats = np.maximum(across, 0) * np.maximum(down, 0)
    return shared


def iou(first: Floats, second: Floats) -> Floats:
    """Intersection over union."""
    shared = intersection(first, second)
    return np.asarray(shared / (areas(first) + areas(second) - shared), np.float32)


def overlaps(rows: Floats, columns: Floats) -> Floats:
    """The intersection over union of every pair from two lists."""
    return iou(rows[:, None], columns[None])


def distinct(boxes: Floats, most: int, overlap: float) -> list[int]:
    """The indices of the first boxes that overlap no earlier choice by more than `overlap`."""
    is_near = overlaps(boxes, boxes) > overlap
    is_free = np.ones(len(boxes), bool)
    chosen: list[int] = []
    for index in range(len(boxes)):
        if is_free[index] and len(chosen) < most:
            chosen.append(index)
            is_free &= ~is_near[index]
    return chosen
