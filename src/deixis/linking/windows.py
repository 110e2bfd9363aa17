"""Cuts passages into windows that the encoder can read, and packs those into batches."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from deixis.core import Span
from deixis.linking.lexicon import Lexicon
from deixis.linking.passage import LAYOUT, Passage
from deixis.runtime.interface import Ints, Windows


class Window(NamedTuple):
    """The words of a passage from `start` up to `stop`, and the number of their pieces."""

    passage: Passage
    start: int
    stop: int
    size: int

    @property
    def words(self) -> Ints:
        """The window's rows of `Passage.words`."""
        return self.passage.words[self.start : self.stop]

    @property
    def characters(self) -> Span:
        """The text that this window answers for. A passage's windows tile its text."""
        passage = self.passage
        start, end = (passage.characters(w - 1, w - 1)[1] for w in (self.start, self.stop))
        is_last = self.stop == len(passage)
        return start if self.start else 0, len(passage.document.text) if is_last else end


def cut_windows(
    passage: Passage, limit: int, start: int = 0, stop: int | None = None
) -> Iterator[Window]:
    """Cut at sentence ends into windows of even size, so that none is short of context."""
    offsets, sentences = passage.piece_starts, passage.sentence_starts
    stop = len(passage) if stop is None else stop
    room = limit - 2
    while start < stop:
        left = int(offsets[stop] - offsets[start])
        end = stop
        if left > room:
            share = left / np.ceil(left / (0.93 * room))
            farthest = int(offsets.searchsorted(offsets[start] + room, "right")) - 1
            ends = sentences[bisect_right(sentences, start) : bisect_left(sentences, farthest + 1)]
            target = offsets[start] + share
            end = min(ends, key=lambda word: abs(offsets[word] - target), default=farthest)
        yield Window(passage, start, end, int(offsets[end] - offsets[start]) + 2)
        start = end


def batch_by_length(
    windows: Sequence[Window], pieces: int, evenness: float = 0.7
) -> Iterator[list[int]]:
    """Group the indices of windows of like length, longest first, about `pieces` to a batch."""
    batch: list[int] = []
    for index in sorted(range(len(windows)), key=lambda i: -windows[i].size):
        longest = windows[batch[0]].size if batch else 0
        is_full = (len(batch) + 1) * longest > pieces
        if batch and (is_full or windows[index].size < evenness * longest - 8):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pack(windows: Sequence[Window], lexicon: Lexicon) -> Windows:
    """Pad windows into the encoder's input."""
    pieces, mask, layouts = np.zeros((3, len(windows), max(w.size for w in windows)), np.int64)
    first, last = np.zeros((2, len(windows), max(w.stop - w.start for w in windows)), np.int64)
    for row, (passage, start, stop, size) in enumerate(windows):
        offsets = passage.piece_starts[start : stop + 1]
        pieces[row, 0], pieces[row, size - 1] = lexicon.opening, lexicon.closing
        pieces[row, 1 : size - 1] = passage.pieces[offsets[0] : offsets[-1]]
        mask[row, :size] = 1
        offsets = offsets - offsets[0]
        first[row, : stop - start] = offsets[:-1] + 1
        last[row, : stop - start] = offsets[1:]
        layouts[row, 1 : size - 1] = passage.words[start:stop, LAYOUT].repeat(
            offsets[1:] - offsets[:-1]
        )
    return Windows(pieces, mask, layouts, first, last)
