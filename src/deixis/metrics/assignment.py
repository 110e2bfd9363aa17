"""The best one-to-one choice among weighted pairs, without a dense matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# The solver's time grows with the square of its input, so it gets a few components at a time.
_BATCH_PAIRS = 2_000
# Whole numbers keep the solver from looping on rounding errors.
_WEIGHT_UNITS = 2.0**32


def best_assignment(rows: Ints, columns: Ints, weights: Floats) -> Ints:
    """Return the indices of the heaviest set of pairs that uses no row or column twice.

    The pairs must be distinct, and their weights positive.
    """
    chosen = [np.empty(0, np.int64)]
    left = np.arange(len(rows))
    while len(left):
        sure = left[_unrivalled(rows[left], columns[left], weights[left])]
        chosen.append(sure)
        before = len(left)
        left = left[~np.isin(rows[left], rows[sure]) & ~np.isin(columns[left], columns[sure])]
        if len(left) > 0.9 * before:
            break
    for batch in _batches(rows[left], columns[left]):
        pairs = left[batch]
        chosen.append(pairs[_solve(rows[pairs], columns[pairs], weights[pairs])])
    return np.concatenate(chosen)


def _unrivalled(rows: Ints, columns: Ints, weights: Floats) -> Ints:
    """The pairs that outweigh any two that they displace, and so belong to a best choice."""
    row_leader, row_rival = _leaders(rows, weights)
    column_leader, column_rival = _leaders(columns, weights)
    return np.flatnonzero(row_leader & column_leader & (weights >= row_rival + column_rival))


def _leaders(groups: Ints, weights: Floats) -> tuple[NDArray[np.bool_], Floats]:
    """Whether each pair is the first heaviest of its group, and the runner-up's weight."""
    size = groups.max() + 1
    best, runner_up, first = np.zeros(size), np.zeros(size), np.full(size, len(groups))
    np.maximum.at(best, groups, weights)
    heaviest = np.flatnonzero(weights == best[groups])
    np.minimum.at(first, groups[heaviest], heaviest)
    leads = first[groups] == np.arange(len(groups))
    np.maximum.at(runner_up, groups[~leads], weights[~leads])
    return leads, runner_up[groups]


def _batches(rows: Ints, columns: Ints) -> list[Ints]:
    """Divide the pairs into groups that share no row or column."""
    if len(rows) <= _BATCH_PAIRS:
        return [np.arange(len(rows))] if len(rows) else []
    nodes = columns + rows.max() + 1
    graph = csr_array((np.ones(len(rows)), (rows, nodes)), shape=(nodes.max() + 1,) * 2)
    component = connected_components(graph, directed=False)[1][rows]
    order = np.argsort(component, kind="stable")
    batch = np.searchsorted(component[order], component[order]) // _BATCH_PAIRS
    return np.split(order, np.flatnonzero(np.diff(batch)) + 1)


def _solve(rows: Ints, columns: Ints, weights: Floats) -> Ints:
    rows = np.unique(rows, return_inverse=True)[1]
    columns = np.unique(columns, return_inverse=True)[1]
    height, width = rows.max() + 1, columns.max() + 1
    # The solver must place every row, so each has a spare column of its own that gains nothing.
    spare = np.arange(height)
    gains = np.r_[np.round(weights / weights.max() * _WEIGHT_UNITS), np.zeros(height)]
    cells = np.r_[rows, spare].astype(np.int32), np.r_[columns, width + spare].astype(np.int32)
    partner = min_weight_full_bipartite_matching(csr_array((_WEIGHT_UNITS + 1 - gains, cells)))[1]
    return np.flatnonzero(partner[rows] == columns)
