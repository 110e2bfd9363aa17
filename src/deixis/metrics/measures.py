"""The metrics, each as numerators and denominators that sum across documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from deixis.metrics.assignment import Floats, Ints, best_assignment


@dataclass(frozen=True)
class Table:
    """The cells of a key-by-response table of entities that are not empty.

    Attributes:
        rows: The key entity of each cell.
        columns: The response entity of each cell.
        whole: The number of mentions that the two share.
        part: Credit from 0 to 1 for their split antecedents, which count as one more mention.
    """

    rows: Ints
    columns: Ints
    whole: Floats
    part: Floats

    @classmethod
    def of_mentions(cls, rows: Ints, columns: Ints) -> Self:
        """Tabulate the key entity and the response entity of each shared mention."""
        return cls._summed(rows, columns, np.ones(len(rows)), np.zeros(len(rows)))

    def with_parts(self, rows: Ints, columns: Ints, part: Floats) -> Self:
        return self._summed(
            np.r_[self.rows, rows],
            np.r_[self.columns, columns],
            np.r_[self.whole, np.zeros(len(rows))],
            np.r_[self.part, part],
        )

    @classmethod
    def _summed(cls, rows: Ints, columns: Ints, whole: Floats, part: Floats) -> Self:
        width = columns.max(initial=0) + 1
        cells, cell = np.unique(rows * width + columns, return_inverse=True)
        return cls(cells // width, cells % width, sum_by(cell, whole), sum_by(cell, part))

    @property
    def shared(self) -> Floats:
        return self.whole + self.part

    @property
    def links(self) -> Floats:
        return _pairs(self.whole) + self.whole * self.part


@dataclass(frozen=True)
class Overlap:
    """All that the metrics need to know of a key and a response.

    The three tables differ only where a mention stands in two entities or is a split antecedent.

    Attributes:
        key_sizes: The number of mentions in each key entity.
        key_units: The unit of each key entity: its document, or 0 if documents are pooled.
        recall: Where the key's mentions went in the response.
        precision: Where the response's mentions went in the key.
        mutual: The mentions that each two entities have in common.
    """

    units: int
    key_sizes: Floats
    key_units: Ints
    response_sizes: Floats
    response_units: Ints
    recall: Table
    precision: Table
    mutual: Table

    def swapped(self) -> Overlap:
        """The same with key and response exchanged, so that precision becomes recall."""
        recall, precision, mutual = (
            replace(table, rows=table.columns, columns=table.rows)
            for table in (self.precision, self.recall, self.mutual)
        )
        key, response = (self.key_sizes, self.key_units), (self.response_sizes, self.response_units)
        return Overlap(self.units, *response, *key, recall, precision, mutual)

    def by_unit(self, values: Floats, key_entities: Ints | slice = slice(None)) -> Floats:
        """Sum values that belong to key entities."""
        return sum_by(self.key_units[key_entities], values, self.units)


# A measure gives a row for each unit: recall's numerator and denominator, then precision's.
Measure = Callable[[Overlap], Floats]
_Ratio = tuple[Floats, Floats]


def _both_ways(recall: Callable[[Overlap], _Ratio]) -> Measure:
    return lambda overlap: np.column_stack([*recall(overlap), *recall(overlap.swapped())])


def _one_numerator(overlap: Overlap, common: Floats, total: Callable[[Overlap], Floats]) -> Floats:
    wanted, given = total(overlap), total(overlap.swapped())
    # A mention that the key lists twice can be credited more often than the response gives it.
    return np.column_stack([common, wanted, np.minimum(common, given), given])


def _mention_count(overlap: Overlap) -> Floats:
    return overlap.by_unit(overlap.key_sizes)


def _link_count(overlap: Overlap) -> Floats:
    return overlap.by_unit(_pairs(overlap.key_sizes))


@_both_ways
def mentions(overlap: Overlap) -> _Ratio:
    """Mention identification."""
    return overlap.by_unit(overlap.recall.shared, overlap.recall.rows), _mention_count(overlap)


@_both_ways
def muc(overlap: Overlap) -> _Ratio:
    """Vilain et al. (1995): the fewest links that hold each entity together."""
    table = overlap.recall
    kept = np.where(table.whole > 0, table.shared - 1, 0)
    return overlap.by_unit(kept, table.rows), overlap.by_unit(overlap.key_sizes - 1)


def muc_with_self_links(overlap: Overlap) -> Floats:
    """MUC in which a singleton has one link, to itself."""
    return muc(overlap) + _singletons(overlap)


@_both_ways
def _singletons(overlap: Overlap) -> _Ratio:
    found = overlap.by_unit(_self_links(overlap), overlap.recall.rows)
    return found, overlap.by_unit(np.where(overlap.key_sizes == 1, 1.0, 0.0))


def _self_links(overlap: Overlap) -> Floats:
    table = overlap.recall
    sizes = overlap.key_sizes[table.rows] + overlap.response_sizes[table.columns]
    return np.where(sizes == 2, 1.0, 0.0)


@_both_ways
def bcub(overlap: Overlap) -> _Ratio:
    """Bagga and Baldwin (1998): for each mention, the share of its entity that stays with it."""
    table = overlap.recall
    credit = table.shared**2 / overlap.key_sizes[table.rows]
    return overlap.by_unit(credit, table.rows), _mention_count(overlap)


@_both_ways
def lea(overlap: Overlap) -> _Ratio:
    """Moosavi and Strube (2016): the share of each entity's links, weighted by its size."""
    table = overlap.recall
    size = overlap.key_sizes[table.rows]
    credit = size * (table.links + _self_links(overlap)) / np.maximum(_pairs(size), 1)
    return overlap.by_unit(credit, table.rows), _mention_count(overlap)


def ceafm(overlap: Overlap) -> Floats:
    """Luo (2005): the mentions shared under the best one-to-one alignment of entities."""
    return _one_numerator(overlap, _aligned(overlap, overlap.mutual.shared), _mention_count)


def ceafe(overlap: Overlap) -> Floats:
    """Luo (2005): the Dice similarity of entities under their best one-to-one alignment."""
    table = overlap.mutual
    sizes = overlap.key_sizes[table.rows] + overlap.response_sizes[table.columns]
    common = _aligned(overlap, 2 * table.shared / sizes)
    return _one_numerator(overlap, common, lambda side: side.by_unit(np.ones(len(side.key_sizes))))


def coreference_links(overlap: Overlap) -> Floats:
    """One half of BLANC (Luo et al. 2014): pairs of mentions in the same entity."""
    common = overlap.by_unit(overlap.recall.links, overlap.recall.rows)
    return _one_numerator(overlap, common, _link_count)


def non_coreference_links(overlap: Overlap) -> Floats:
    """The other half of BLANC: pairs of mentions in different entities."""
    table, swapped = overlap.recall, overlap.swapped()
    by_row = sum_by(table.rows, table.shared, len(overlap.key_sizes))
    by_column = sum_by(table.columns, table.shared, len(swapped.key_sizes))
    # All ordered pairs of shared mentions, less those in one row or in one column.
    ordered_pairs = (
        overlap.by_unit(by_row) ** 2
        - overlap.by_unit(by_row**2)
        - swapped.by_unit(by_column**2)
        + overlap.by_unit(table.shared**2, table.rows)
    )
    return _one_numerator(
        overlap, ordered_pairs / 2, lambda side: _pairs(_mention_count(side)) - _link_count(side)
    )


MEASURES: dict[str, Measure] = {
    "mentions": mentions,
    "muc": muc,
    "bcub": bcub,
    "ceafm": ceafm,
    "ceafe": ceafe,
    "coreference_links": coreference_links,
    "non_coreference_links": non_coreference_links,
    "lea": lea,
}


def rates(counts: Floats) -> Floats:
    """Turn the last axis from a measure's counts into precision, recall and F1, from 0 to 1."""
    recall = _divide(counts[..., 0], counts[..., 1])
    precision = _divide(counts[..., 2], counts[..., 3])
    f1 = _divide(2 * precision * recall, precision + recall)
    return np.stack([precision, recall, f1], axis=-1)


def _divide(numerator: Floats, denominator: Floats) -> Floats:
    # The bounds only absorb rounding in long sums.
    return np.clip(numerator / np.where(denominator > 0, denominator, np.inf), 0, 1)


def _aligned(overlap: Overlap, similarity: Floats) -> Floats:
    table = overlap.mutual
    chosen = best_assignment(table.rows, table.columns, similarity)
    return overlap.by_unit(similarity[chosen], table.rows[chosen])


def _pairs(count: Floats) -> Floats:
    return count * (count - 1) / 2


def sum_by(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """Sum the values of each group, for at least `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)
