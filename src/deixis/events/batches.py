"""Finds each article's neighbours through an inverted index, and plans batches of related ones.

Mentions are compared only within a batch, whose size is bounded, so time grows linearly. A batch
also reads again a few neighbours that are already linked, its anchors, and so joins their events.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import csr_array

from deixis.events.sparse import unit_rows
from deixis.events.stories import RELATED
from deixis.events.terms import Terms, term_matrix
from deixis.runtime.interface import Floats, Ints

_QUERY_TERMS = 32
_POSTINGS = 200
_NEIGHBOURS = 24
_QUERIES_AT_ONCE = 500
# In characters. Small topics share a batch, which saves time and changes no result.
_SMALL_BATCH, _FULL_BATCH, _ANCHORS = 15_000, 100_000, 20_000
_LEAST_SIZE = 400


class Batch(NamedTuple):
    """Indices of articles: those to link, and linked ones to compare them with."""

    new: list[int]
    anchors: list[int]


def plan_batches(terms: Sequence[Terms], lengths: Sequence[int], linked: int) -> Iterator[Batch]:
    """Put every article in one batch, but for the first `linked`, which are linked already."""
    if len(terms) == linked:
        return
    sizes = np.maximum(lengths, _LEAST_SIZE)
    graph = _neighbours(unit_rows(term_matrix(terms)[0]), linked)
    graph = graph.maximum(graph.T).tocsr()
    # Each new article makes room for its nearest earlier one.
    room = np.zeros_like(sizes)
    earlier = _largest(graph[:, :linked], 1).tocoo()
    room[earlier.row] = sizes[earlier.col]
    order, joins = _line_up(graph[linked:, linked:])
    order += linked
    is_linked = np.arange(len(terms)) < linked
    for some in _cut(sizes[order] + room[order], joins):
        new = np.sort(order[some])
        anchors = _anchors(graph[new], is_linked, sizes, _ANCHORS + room[new].sum())
        yield Batch(new.tolist(), anchors)
        is_linked[new] = True


def _neighbours(rows: csr_array, first_query: int) -> csr_array:
    """The cosines between each article from `first_query` on and those related to it."""
    postings = _largest(rows.T.tocsr(), _POSTINGS)
    found = []
    for start in range(first_query, rows.shape[0], _QUERIES_AT_ONCE):
        queries = _largest(rows[start : start + _QUERIES_AT_ONCE], _QUERY_TERMS)
        hits = _largest(queries @ postings, _NEIGHBOURS + 1).tocoo()
        ours, theirs = hits.row + start, hits.col
        found.append((ours, theirs, (rows[ours] * rows[theirs]).sum(axis=1)))
    first, second, cosines = map(np.concatenate, zip(*found, strict=True))
    kept = (cosines >= RELATED) & (first != second)
    return csr_array((cosines[kept], (first[kept], second[kept])), shape=(rows.shape[0],) * 2)


def _ranks(matrix: csr_array) -> tuple[Ints, Ints]:
    """The row of each stored value, and its place there from the largest down."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    ranks = np.empty(len(rows), np.int64)
    ranks[np.lexsort((-matrix.data, rows))] = np.arange(len(rows)) - matrix.indptr[rows]
    return rows, ranks


def _largest(matrix: csr_array, count: int) -> csr_array:
    rows, ranks = _ranks(matrix)
    kept = ranks < count
    return csr_array((matrix.data[kept], (rows[kept], matrix.indices[kept])), shape=matrix.shape)


def _line_up(graph: csr_array) -> tuple[Ints, Floats]:
    """The leaves of the single-link tree in order, and the cosine that joins each to the next."""
    size = graph.shape[0]
    groups = DisjointSet(range(size))
    members = {item: [item] for item in range(size)}
    joins = np.zeros(size, np.float32)
    edges = graph.tocoo()
    for edge in np.argsort(-edges.data, kind="stable").tolist():
        ours, theirs = groups[int(edges.row[edge])], groups[int(edges.col[edge])]
        if groups.merge(ours, theirs):
            longer = members[groups[ours]]
            joins[longer[-1]] = edges.data[edge]
            longer += members.pop(theirs if groups[ours] == ours else ours)
    order = np.array([item for group in members.values() for item in group])
    return order, joins[order]


def _cut(sizes: Ints, joins: Floats) -> Iterator[slice]:
    """Cut between topics where that is possible, and otherwise at a weak join."""
    totals = np.r_[0, np.cumsum(sizes)]
    start = 0
    while start < len(sizes):
        small, full = np.searchsorted(totals, totals[start] + [_SMALL_BATCH, _FULL_BATCH], "right")
        stops = np.arange(start + 1, max(full, start + 2))
        if len(between := stops[joins[stops - 1] == 0]):
            stop = between[max(int(np.searchsorted(between, small)) - 1, 0)]
        else:
            stops = stops[len(stops) // 2 :]
            stop = stops[joins[stops - 1].argmin()]
        yield slice(start, stop)
        start = stop


def _anchors(edges: csr_array, is_linked: np.ndarray, sizes: Ints, room: int) -> list[int]:
    """Each article's nearest linked neighbour, then each one's second, while there is room."""
    edges.data *= is_linked[edges.indices]
    edges.eliminate_zeros()
    best_first = edges.indices[np.lexsort((-edges.data, _ranks(edges)[1]))]
    anchors = list(dict.fromkeys(best_first.tolist()))
    fitting = int(np.searchsorted(np.cumsum(sizes[anchors]), room, "right"))
    return sorted(anchors[: max(fitting, 1)])
