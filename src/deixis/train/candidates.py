"""The mentions that the ranker learns on: the labelled ones, and the model's own false ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deixis.linking.mentions import Found, list_facts, text_order, with_heads
from deixis.runtime.interface import Column, Floats, Ints
from deixis.train.batches import Batch, Labels, Pairs
from deixis.train.examples import UNKNOWN


class Candidates(NamedTuple):
    """Mentions in text order. A false one has an entity of its own, below zero.

    Attributes:
        ends: The first, head and last word of each.
    """

    ends: Ints
    facts: Ints
    entities: Ints
    types: Ints


def choose(batch: Batch, labels: Labels, predicted: Sequence[Found], heights: Floats) -> Candidates:
    """Put the labelled mentions together with the predicted ones that differ from them."""
    gold = {(first, last): row for row, (first, last) in enumerate(labels.spans.tolist())}
    true = with_heads(gold, heights)
    # A span that is only a boundary error would teach the ranker to refuse a right link.
    heads = {found.head for found in true}
    false = [m for m in predicted if m.head not in heads and (m.first, m.last) not in gold]
    missed = with_heads(_missed(batch, labels, {found.head for found in false}), heights)
    mentions = sorted(true + false + missed, key=text_order)

    ends = np.array([found[:3] for found in mentions], np.int64).reshape(-1, 3)
    facts = list_facts(batch.words, ends)
    facts[:, Column.DOCUMENT] = batch.excerpts[ends[:, 0]]
    facts[:, Column.ORDER] = order = np.arange(len(ends))
    rows = np.array([gold.get((m.first, m.last), -1) for m in mentions], np.int64)
    entities = np.where(rows < 0, -1 - order, np.append(labels.entities, 0)[rows])
    return Candidates(ends, facts, entities, np.append(labels.types, UNKNOWN)[rows])


def _missed(batch: Batch, labels: Labels, heads: set[int]) -> list[tuple[int, int]]:
    """The spans that a partly labelled text names, and that head no predicted mention."""
    return [
        (first, last)
        for first, last in np.unique(batch.pairs.spans.reshape(-1, 2), axis=0).tolist()
        if labels.is_read[first]
        and not labels.is_complete[first]
        and batch.windows[first] == batch.windows[last]
        and heads.isdisjoint(range(first, last + 1))
    ]


def pair_rows(pairs: Pairs, candidates: Candidates) -> tuple[list[int], Ints]:
    """The pairs that have candidates on both sides, and those as `[pair, side, candidate]`."""
    by_head = {head: row for row, head in enumerate(candidates.ends[:, 1].tolist())}
    sides = [
        [[by_head[w] for w in range(first, last + 1) if w in by_head] for first, last in pair]
        for pair in pairs.spans.tolist()
    ]
    usable = [number for number, both in enumerate(sides) if all(both)]
    most = max((len(side) for both in sides for side in both), default=0)
    padded = [[(side * most)[:most] for side in sides[number]] for number in usable]
    return usable, np.array(padded, np.int64)
