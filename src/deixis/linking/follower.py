"""Reads a text piece by piece, each with the end of what came before as its context."""

from collections.abc import Iterator
from functools import cached_property
from importlib.metadata import version
from itertools import islice
from typing import NamedTuple, Protocol
from zlib import crc32

import msgspec
import numpy as np

from deixis.core import Document, Span, Token
from deixis.linking.draft import Draft
from deixis.linking.ledger import Entry, next_free_id
from deixis.linking.linker import Progress
from deixis.linking.passage import Cursor, read_passage
from deixis.linking.pipeline import Pipeline
from deixis.linking.reading import read_windows
from deixis.linking.windows import cut_windows, pack
from deixis.runtime.interface import Floats, Windows
from deixis.text.language import is_foreign

_RECENT_CHARACTERS = 600


class Followed(NamedTuple):
    """A piece's tokens with their tags and states, and the entries that it brought."""

    tokens: tuple[Token, ...]
    entries: list[Entry]
    states: Floats
    notice: str | None = None


class Follower(Protocol):
    """Holds what a model must remember between the pieces of one text."""

    scheme: str
    types: tuple[str, ...]

    def add(self, piece: Document, given: list[Span] | None, offset: int) -> Followed:
        """Link a segmented piece that starts at `offset`. Entries have the whole text's offsets."""

    def adopt(self, document: Document) -> None:
        """Begin after a resolved document, keeping its entities and their ids."""

    def dump(self) -> bytes:
        """The state, for `load`."""

    def load(self, dumped: bytes) -> bool:
        """Take over a state, if this very model and release dumped it."""


class _State(msgspec.Struct):
    """What is kept between pieces.

    Attributes:
        tail: The latest word pieces and their layouts.
        ids: Each mention's public id.
        recent: The latest text, which tells a foreign text from a foreign phrase.
    """

    progress: Progress
    cursor: Cursor = msgspec.field(default_factory=Cursor)
    tail: tuple[list[int], list[int]] = msgspec.field(default_factory=lambda: ([], []))
    ids: list[int] = []
    next_id: int = 0
    recent: str = ""


class PipelineFollower:
    """A `Follower` for a pipeline. `context` is how many pieces are read again before a window."""

    def __init__(self, pipeline: Pipeline, context: int) -> None:
        self.scheme, self.types = pipeline.scheme, pipeline.manifest.types
        self._pipeline, self._context = pipeline, context
        self._linker = pipeline.new_linker()
        self._state = _State(self._linker.progress)

    def add(self, piece: Document, given: list[Span] | None, offset: int) -> Followed:
        recent, ids = self._state.recent, self._state.ids
        self._state.recent = f"{recent} {piece.text}"[-_RECENT_CHARACTERS:]
        declines = self._pipeline.manifest.english_only and is_foreign(piece.text, recent + " ")
        draft = self._link(piece, given, iter(()), declines=declines)
        entries = draft.entries(self.scheme, self.types)
        fresh = range(self._state.next_id, self._state.next_id + len(entries))
        self._state.next_id = fresh.stop
        if draft.decisions:
            ids += fresh
        else:
            # The linker never saw the spans that were given in a piece with no words.
            ids = list(fresh)
        entries = [entry.moved(offset, ids) for entry in entries]
        states = draft.token_states(self._pipeline.manifest.width)
        return Followed(draft.tagged_tokens(), entries, states, draft.notice)

    def adopt(self, document: Document) -> None:
        entities = {(m.start, m.end): m.entity.id for m in document.mentions if m.start < m.end}
        firsts: dict[int, int] = {}
        known = [firsts.setdefault(entity, row) for row, entity in enumerate(entities.values())]
        if self._link(document, list(entities), iter(known), keep_words=False).decisions:
            self._state.ids = list(entities.values())
        self._state.next_id = next_free_id(document)
        self._state.recent = document.text[-_RECENT_CHARACTERS:]

    def dump(self) -> bytes:
        return self._fingerprint + msgspec.msgpack.encode(self._state)

    def load(self, dumped: bytes) -> bool:
        if not dumped.startswith(self._fingerprint):
            return False
        self._state = msgspec.msgpack.decode(dumped[len(self._fingerprint) :], type=_State)
        self._linker.progress = self._state.progress
        return True

    @cached_property
    def _fingerprint(self) -> bytes:
        model = crc32(msgspec.json.encode(self._pipeline.manifest))
        return f"{version('deixis')} {model} {self.scheme}\n".encode()

    def _link(
        self,
        piece: Document,
        given: list[Span] | None,
        known: Iterator[int],
        *,
        keep_words: bool = True,
        declines: bool = False,
    ) -> Draft:
        pipeline, manifest = self._pipeline, self._pipeline.manifest
        draft = Draft(read_passage(piece, pipeline.lexicon, self._state.cursor), given)
        if declines:
            draft.decline()
        for window in cut_windows(draft.passage, manifest.window):
            packed = self._after_tail(pack([window], pipeline.lexicon))
            encoded = pipeline.backend.encode(packed, pipeline.scheme_index)
            readings = read_windows(
                [window], [given], encoded, manifest.tags, keep_words=keep_words
            )
            entities = list(islice(known, len(readings[0].candidates)))
            draft.add(readings[0], iter(self._linker.add(readings, known=entities)))
        return draft

    def _after_tail(self, window: Windows) -> Windows:
        """Put the tail before a window's words, as far as it fits, and keep the new tail."""
        own, tail = (
            np.concatenate([window.pieces, window.layouts]),
            np.array(self._state.tail, np.int64),
        )
        size = min(tail.shape[1], self._pipeline.manifest.window - own.shape[1])
        both = np.hstack([own[:, :1], tail[:, tail.shape[1] - size :], own[:, 1:]])
        kept = both[:, max(1, both.shape[1] - 1 - self._context) : -1]
        self._state.tail = kept[0].tolist(), kept[1].tolist()
        pieces, layouts = both[:, None]
        first, last = window.first_piece + size, window.last_piece + size
        return Windows(pieces, np.ones_like(pieces), layouts, first, last)
