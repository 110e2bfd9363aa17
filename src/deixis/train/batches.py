"""A step's examples as arrays, so that a GPU gets a few large operations and not many small ones.

Words are numbered through the whole batch, in text order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deixis.linking.lexicon import Lexicon
from deixis.linking.windows import Window, batch_by_length, pack
from deixis.runtime.interface import Floats, Ints, Windows
from deixis.train.examples import UNKNOWN, Example

Flags = NDArray[np.bool_]

_PAIRS_PER_TEXT = 3


class Grouping(NamedTuple):
    """The most pieces in a call to the encoder, and its shortest window over its longest."""

    pieces: int
    evenness: float


class Group(NamedTuple):
    """Windows of like length: where each starts, its size in words, and each word's parent."""

    windows: Windows
    starts: Ints
    sizes: Ints
    parents: Ints


class Labels(NamedTuple):
    """The mentions of one scheme.

    Attributes:
        is_read: By word, whether its text is linked under this scheme.
        is_complete: By word, whether all the mentions of its text are labelled.
        spans: Each mention's first and last word.
        may_head: `[mention, word from its first]`.
        members: Pairs of a plural entity and one of its parts.
    """

    is_read: Flags
    is_complete: Flags
    spans: Ints
    entities: Ints
    types: Ints
    may_head: Flags
    members: Ints


class Pairs(NamedTuple):
    """Spans known to corefer or not to, as `[pair, side, first or last word]`."""

    spans: Ints
    corefer: Flags
    weights: Floats


@dataclass(frozen=True)
class Batch:
    """All that a step needs.

    Attributes:
        words: The rows of the passages.
        excerpts: By word, the number of its run of windows.
        windows: By word, the number of its window.
        slots: By word, its place among the padded words of all the groups.
    """

    words: Ints
    tags: Ints
    excerpts: Ints
    windows: Ints
    slots: Ints
    groups: list[Group]
    labels: dict[str, Labels]
    pairs: Pairs


def make_batch(
    examples: Sequence[Example], lexicon: Lexicon, schemes: Sequence[str], grouping: Grouping
) -> Batch | None:
    """Join the examples, unless they have no words."""
    examples = [example for example in examples if example.tags]
    if not examples:
        return None
    runs = [run for example in examples for run in example.excerpts]
    windows = [window for run in runs for window in run]
    sizes = np.array([window.stop - window.start for window in windows])
    numbers = np.arange(len(windows)).repeat(sizes)
    excerpts = np.arange(len(runs)).repeat([len(run) for run in runs])[numbers]
    parents = [e.parents[w.start : w.stop] for e in examples for run in e.excerpts for w in run]
    starts = sizes.cumsum() - sizes
    groups = [
        _group([windows[i] for i in some], starts[some], [parents[i] for i in some], lexicon)
        for some in batch_by_length(windows, *grouping)
    ]
    asked = {scheme for example in examples for scheme in example.mentions or schemes[:1]}
    return Batch(
        np.concatenate([window.words for window in windows]),
        np.concatenate([example.tags for example in examples]),
        excerpts,
        numbers,
        _slots(groups, len(numbers)),
        groups,
        {s: _labels(examples, s, s == schemes[0], numbers) for s in schemes if s in asked},
        _pairs(examples, excerpts),
    )


def _group(
    windows: list[Window], starts: Ints, parents: list[list[int]], lexicon: Lexicon
) -> Group:
    # Each new shape costs a kernel compilation, so lengths are rounded up.
    padded = Windows(*(np.pad(a, ((0, 0), (0, -a.shape[1] % 8))) for a in pack(windows, lexicon)))
    inside = np.full_like(padded.first_piece, UNKNOWN)
    for row, (_, start, stop, _), own in zip(inside, windows, parents, strict=True):
        row[: len(own)] = [parent - start if start <= parent < stop else UNKNOWN for parent in own]
    return Group(padded, starts, np.array([len(own) for own in parents]), inside)


def _slots(groups: list[Group], words: int) -> Ints:
    slots, slot = np.zeros(words, np.int64), 0
    for group in groups:
        for start, size in zip(group.starts, group.sizes, strict=True):
            slots[start : start + size] = np.arange(slot, slot + size)
            slot += group.parents.shape[1]
    return slots


def _placed(examples: Sequence[Example]) -> Iterator[tuple[Example, int]]:
    """Each example with the number of its first word."""
    return zip(examples, accumulate((len(e.tags) for e in examples), initial=0), strict=False)


def _labels(examples: Sequence[Example], scheme: str, is_default: bool, windows: Ints) -> Labels:
    rows = []
    members: set[tuple[int, int]] = set()
    numbers: dict[tuple[int, int], int] = {}
    for example, start in _placed(examples):
        for (first, last), target in example.mentions.get(scheme, {}).items():
            entity, *parts = (
                numbers.setdefault((start, own), len(numbers))
                for own in (target.entity, *target.members)
            )
            head = UNKNOWN if target.head == UNKNOWN else start + target.head
            rows.append((start + first, start + last, entity, target.type, head))
            members.update((entity, part) for part in parts)
    table = np.array(rows, np.int64).reshape(-1, 5)
    table = table[windows[table[:, 0]] == windows[table[:, 1]]]
    sizes = [len(example.tags) for example in examples]
    is_complete = np.repeat([scheme in example.mentions for example in examples], sizes)
    is_partial = np.repeat([not example.mentions for example in examples], sizes)
    return Labels(
        is_complete | (is_partial & is_default),
        is_complete,
        table[:, :2],
        table[:, 2],
        table[:, 3],
        _possible_heads(table[:, :2], table[:, 4]),
        np.array(sorted(members), np.int64).reshape(-1, 2),
    )


def _possible_heads(spans: Ints, heads: Ints) -> Flags:
    """Where a mention's head is not known, any word outside the nested mentions may be it."""
    first, last = spans.T[:, :, None]
    place = first + np.arange((last - first).max(initial=0) + 1)
    inside = place <= last
    own = inside.copy()
    for outer, inner in zip(*np.nonzero((first <= first.T) & (last >= last.T)), strict=True):
        if outer != inner:
            own[outer] &= (place[outer] < first[inner]) | (place[outer] > last[inner])
    allowed = np.where(heads[:, None] == UNKNOWN, own, place == heads[:, None])
    may_head: Flags = np.where(allowed.any(1, keepdims=True), allowed, inside)
    return may_head


def _pairs(examples: Sequence[Example], excerpts: Ints) -> Pairs:
    placed = [(example, start, p) for example, start in _placed(examples) for p in example.pairs]
    spans = np.array([np.add(p[:2], start) for _, start, p in placed], np.int64).reshape(-1, 2, 2)
    corefer = np.array([pair[2] for *_, pair in placed], bool)
    weights = np.array([min(1, _PAIRS_PER_TEXT / len(e.pairs)) for e, *_ in placed], np.float32)
    together = excerpts[spans[:, 0, 0]] == excerpts[spans[:, 1, 0]]
    return Pairs(spans[together], corefer[together], weights[together])
