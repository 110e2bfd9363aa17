"""Dot products for chosen pairs of rows, at far less cost than all products or one at a time."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from deixis.runtime.interface import Floats, Ints

# A matrix, sparse or dense.
type Rows = Any

_TILE = 256


class _Tile(NamedTuple):
    """Some rows, all their partners, and where each of their pairs lies in the product."""

    rows: Ints
    columns: Ints
    cells: Ints


class Products:
    """Multiplies tiles of rows by their partners. It may turn any pair round.

    Rows are lined up so that those in one tile have mostly the same partners.
    """

    def __init__(self, first: Ints, second: Ints) -> None:
        size = int(max(first.max(initial=0), second.max(initial=0))) + 1
        graph = csr_array((np.ones(len(first), bool), (first, second)), shape=(size, size))
        order = reverse_cuthill_mckee(graph)
        ranks = np.argsort(order)
        ours, theirs = ranks[first], ranks[second]
        low, high = np.minimum(ours, theirs), np.maximum(ours, theirs)
        tile, row = np.divmod(low, _TILE)
        self._tiles: list[_Tile] = []
        self._places = np.empty(len(first), np.int64)
        done = 0
        for number in np.flatnonzero(np.bincount(tile)):
            pairs = np.flatnonzero(tile == number)
            is_partner = np.bincount(high[pairs], minlength=size) > 0
            columns = order[is_partner]
            cells = row[pairs] * len(columns) + (np.cumsum(is_partner) - 1)[high[pairs]]
            self._tiles.append(_Tile(order[number * _TILE :][:_TILE], columns, cells))
            self._places[pairs] = np.arange(done, done := done + len(pairs))

    def __call__(self, left: Rows, right: Rows | None = None) -> Floats:
        """For each pair, its one row of `left` times its other of `right`, or of `left` again."""
        right = left if right is None else right
        products = [np.zeros(0, np.float32)]
        for rows, columns, cells in self._tiles:
            block = left[rows] @ right[columns].T
            products.append(
                (block if isinstance(block, np.ndarray) else block.toarray()).take(cells)
            )
        return np.concatenate(products, dtype=np.float32)[self._places]
