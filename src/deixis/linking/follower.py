"""Reads a text piece by piece, each with the end of what came before as its context."""

from typing import NamedTuple

import numpy as np

from deixis.core import Document, Span
from deixis.linking.draft import Draft
from deixis.linking.ledger import Entry
from deixis.linking.passage import Cursor, read_passage
from deixis.linking.pipeline import Pipeline
from deixis.linking.reading import read_windows
from deixis.linking.windows import cut_windows, pack
from deixis.runtime.interface import Floats, Windows


class Followed(NamedTuple):
    """A piece with its tokens' tags and states, and its entries with the piece's own offsets."""

    piece: Document
    entries: list[Entry]
    states: Floats


class Follower:
    """Holds what a pipeline must remember between the pieces of one text."""

    def __init__(self, pipeline: Pipeline, context: int) -> None:
        self._pipeline, self._context = pipeline, context
        self._linker, self._cursor = pipeline.new_linker(), Cursor()
        # The latest word pieces, and their layouts.
        self._tail = np.zeros((2, 0), np.int64)

    def add(self, piece: Document, given: list[Span] | None) -> Followed:
        """Link the mentions of a segmented piece."""
        pipeline, manifest = self._pipeline, self._pipeline.manifest
        draft = Draft(read_passage(piece, pipeline.lexicon, self._cursor), given)
        for window in cut_windows(draft.passage, manifest.window):
            packed = self._after_tail(pack([window], pipeline.lexicon))
            encoded = pipeline.backend.encode(packed, pipeline.scheme_index)
            (reading,) = read_windows([window], [given], encoded, keep_words=True)
            draft.add(reading, iter(self._linker.add([reading])))
        return Followed(
            draft.tagged(manifest),
            draft.entries(manifest, pipeline.scheme),
            draft.token_states(manifest.width),
        )

    def _after_tail(self, window: Windows) -> Windows:
        """Put the tail before a window's words, as far as it fits, and keep the new tail."""
        own = np.concatenate([window.pieces, window.layouts])
        size = min(self._tail.shape[1], self._pipeline.manifest.window - own.shape[1])
        both = np.hstack([own[:, :1], self._tail[:, self._tail.shape[1] - size :], own[:, 1:]])
        self._tail = both[:, max(1, both.shape[1] - 1 - self._context) : -1]
        pieces, layouts = both[:, None]
        first, last = window.first_piece + size, window.last_piece + size
        return Windows(pieces, np.ones_like(pieces), layouts, first, last)
