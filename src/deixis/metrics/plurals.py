"""Split antecedents, scored as by Paun et al. in the Universal Anaphora scorer.

The members of a plural entity count as one more mention of it. Key and response plurals are
aligned one to one, and that mention earns what the metric itself gives for the two sets of members.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from deixis.metrics import measures
from deixis.metrics.assignment import Floats, Ints, best_assignment
from deixis.metrics.measures import Measure, Overlap, Table

# The members of each plural entity, none of which is itself a plural.
Members = dict[int, frozenset[int]]


class Plurals:
    """Adds split antecedents to an `Overlap`, one measure at a time."""

    def __init__(self, overlap: Overlap, key: Members, response: Members) -> None:
        self._overlap = replace(
            overlap,
            key_sizes=_one_larger(overlap.key_sizes, key),
            response_sizes=_one_larger(overlap.response_sizes, response),
        )
        shared = _shared_by_members(overlap.mutual, key, response)
        self._rows, self._columns = np.array(list(shared), np.int64).reshape(-1, 2).T
        self._members = _members_overlap(overlap, key, response, shared)

    def overlap_for(self, measure: Measure) -> Overlap:
        """The overlap in which split antecedents have the credit that `measure` gives them."""
        of_members = measures.muc_with_self_links if measure is measures.muc else measure
        rates = measures.rates(of_members(self._members))
        alike = np.flatnonzero(rates[:, 2] > 0)
        pairs = alike[best_assignment(self._rows[alike], self._columns[alike], rates[alike, 2])]
        precision, recall, f1 = rates[pairs].T
        if measure in (measures.coreference_links, measures.non_coreference_links):
            recall = f1
        cells, overlap = (self._rows[pairs], self._columns[pairs]), self._overlap
        return replace(
            overlap,
            recall=overlap.recall.with_parts(*cells, recall),
            precision=overlap.precision.with_parts(*cells, precision),
            mutual=overlap.mutual.with_parts(*cells, f1),
        )


# For each key plural and response plural: a member of each, and how many mentions those share.
_Shared = dict[tuple[int, int], list[tuple[int, int, float]]]


def _shared_by_members(table: Table, key: Members, response: Members) -> _Shared:
    key_plurals, response_plurals = _plurals_by_member(key), _plurals_by_member(response)
    shared: _Shared = defaultdict(list)
    for row, column, count in zip(table.rows, table.columns, table.whole, strict=True):
        for pair in product(key_plurals.get(row, ()), response_plurals.get(column, ())):
            shared[pair].append((row, column, count))
    return shared


def _members_overlap(overlap: Overlap, key: Members, response: Members, shared: _Shared) -> Overlap:
    """An overlap whose units are the pairs of plurals, and whose entities are their members."""
    rows = _numbered([key[plural] for plural, _ in shared])
    columns = _numbered([response[plural] for _, plural in shared])
    cells = [
        (rows[unit, row], columns[unit, column], count)
        for unit, counts in enumerate(shared.values())
        for row, column, count in counts
    ]
    row, column, whole = np.array(cells, np.int64).reshape(-1, 3).T
    table = Table(row, column, whole.astype(np.float64), np.zeros(len(cells)))
    return Overlap(
        len(shared),
        *_sizes_and_units(rows, overlap.key_sizes),
        *_sizes_and_units(columns, overlap.response_sizes),
        *(table, table, table),
    )


def _numbered(groups: list[frozenset[int]]) -> dict[tuple[int, int], int]:
    members = ((unit, member) for unit, group in enumerate(groups) for member in group)
    return {member: index for index, member in enumerate(members)}


def _sizes_and_units(members: dict[tuple[int, int], int], sizes: Floats) -> tuple[Floats, Ints]:
    units, entities = np.array(list(members), np.int64).reshape(-1, 2).T
    return sizes[entities], units


def _plurals_by_member(members: Members) -> dict[int, list[int]]:
    plurals = defaultdict(list)
    for plural, group in members.items():
        for member in group:
            plurals[member].append(plural)
    return plurals


def _one_larger(sizes: Floats, plurals: Members) -> Floats:
    larger = sizes.copy()
    larger[list(plurals)] += 1
    return larger
