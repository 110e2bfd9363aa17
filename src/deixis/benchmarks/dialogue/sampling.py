"""The uncertainty of a figure that is pooled over scenes."""

from collections.abc import Sequence

import numpy as np

_SAMPLES = 10_000


def interval(totals: Sequence[float], sizes: Sequence[int]) -> tuple[float, float]:
    """A 95% bootstrap interval for `sum(totals) / sum(sizes)`, drawing whole scenes."""
    drawn = np.random.default_rng(0).integers(len(sizes), size=(_SAMPLES, len(sizes)))
    ratios = np.array(totals)[drawn].sum(1) / np.array(sizes)[drawn].sum(1)
    low, high = np.percentile(ratios, (2.5, 97.5)).tolist()
    return low, high
