"""Bags of words as sparse rows."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from deixis.runtime.interface import Ints


def numbered(items: Iterable[Hashable]) -> Ints:
    """A number for each item, equal for equal items, counting from 0 in order of appearance."""
    numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, items), np.int64)


def summed(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray | float, shape: tuple[int, int]
) -> csr_array:
    """A matrix in which each cell holds the sum of the values given for it."""
    filled = np.broadcast_to(values, rows.shape).astype(np.float32)
    kept = filled != 0
    return csr_array((filled[kept], (rows[kept], columns[kept])), shape=shape)


def indicator(columns: Ints, width: int | None = None) -> csr_array:
    """A row for each number, with a 1 in that column."""
    shape = (len(columns), int(columns.max(initial=0)) + 1 if width is None else width)
    return summed(np.arange(len(columns)), columns, 1, shape)


def bags(items: Iterable[Iterable[Hashable]]) -> csr_array:
    """A unit row of counts for each collection."""
    listed = [list(bag) for bag in items]
    columns = numbered(item for bag in listed for item in bag)
    rows = np.repeat(np.arange(len(listed)), [len(bag) for bag in listed])
    return unit_rows(summed(rows, columns, 1, (len(listed), int(columns.max(initial=0)) + 1)))


def unit_rows(matrix: csr_array) -> csr_array:
    """Rows scaled to length 1. An empty row stays empty."""
    matrix = csr_array(matrix, dtype=np.float32, copy=True)
    matrix.sum_duplicates()
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(matrix.indptr))
    return matrix


def cells(matrix: csr_array, rows: Ints, columns: Ints) -> np.ndarray:
    """The value at each row and column."""
    # SciPy answers no indices with a sparse array.
    return csr_array(matrix)[rows, columns] if len(rows) else np.zeros(0, matrix.dtype)


def has_words(matrix: csr_array) -> np.ndarray:
    """Whether each row holds anything."""
    return np.asarray(np.diff(matrix.indptr) > 0)
