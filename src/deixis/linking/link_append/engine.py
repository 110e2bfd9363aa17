"""Resolves documents and streams with a model that writes Link-Append actions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Protocol

import numpy as np

from deixis.core import Document, Span
from deixis.linking.follower import Followed
from deixis.linking.ledger import Entry, next_free_id, to_records
from deixis.linking.link_append.actions import obey
from deixis.linking.link_append.state import FOCUS, State
from deixis.linking.pipeline import Job, until_failure
from deixis.text.segmentation import segment

_DOCUMENTS_AT_ONCE = 32
# Room for a link on every other word. A model that loops is cut off there.
_PIECES_PER_WORD = 14


class Writer(Protocol):
    """A sequence-to-sequence model. `limit` is the most pieces that it reads."""

    limit: int
    scheme: str

    def size(self, word: str) -> int:
        """The number of pieces in a word."""

    def write(self, prompts: Sequence[str], most: int) -> list[str]:
        """Answer each prompt in at most `most` pieces."""


@dataclass(frozen=True)
class LinkAppend:
    """Resolves with a `Writer` as a `Pipeline` does with a network."""

    writer: Writer

    def follow(self) -> LinkAppendFollower:
        return LinkAppendFollower(self.writer)

    def run(
        self, jobs: Iterable[Job], progress: Callable[[int], None] | None = None
    ) -> Iterator[Document]:
        """Resolve each document. Those of a batch move a sentence at a time, together."""
        failures: list[Exception] = []
        waiting = until_failure(((segment(text), given) for text, given in jobs), failures)
        while batch := list(islice(waiting, _DOCUMENTS_AT_ONCE)):
            followers = [self.follow() for _ in batch]
            _advance(
                self.writer, [(f.state, d, 0) for f, (d, _) in zip(followers, batch, strict=True)]
            )
            for follower, (document, given) in zip(followers, batch, strict=True):
                if progress:
                    progress(len(document.text))
                entries = sorted(follower.news(given), key=lambda e: (e.span[0], -e.span[1]))
                records = to_records(entries, (), renumber=True)
                yield document.replace(scheme=self.writer.scheme, **records)
        if failures:
            raise failures[0]


class LinkAppendFollower:
    """A `Follower` for a `Writer`."""

    types: tuple[str, ...] = ()

    def __init__(self, writer: Writer) -> None:
        self._writer, self.state = writer, State(writer.size, writer.limit)
        self.scheme, self._reported = writer.scheme, 0
        self._ids = count()
        self._entities: dict[int, int] = {}
        self._alone: dict[Span, int] = {}

    def add(self, piece: Document, given: list[Span] | None, offset: int) -> Followed:
        _advance(self._writer, [(self.state, piece, offset)])
        moved = given and [(start + offset, end + offset) for start, end in given]
        return Followed(
            piece.tokens, self.news(moved), np.zeros((len(piece.tokens), 0), np.float32)
        )

    def adopt(self, document: Document) -> None:
        for _ in self.state.read(self.state.sentences(document)):
            pass
        for number, entity in enumerate(document.chains, 1):
            self._entities[number] = entity.id
            for mention in entity.mentions:
                self.state.join((mention.start, mention.end), number)
        self._reported = len(self.state.chains)
        self._ids = count(next_free_id(document))
        self._alone = {
            (mention.start, mention.end): mention.entity.id
            for mention in document.mentions
            if len(mention.entity.mentions) == 1
        }

    def dump(self) -> bytes:
        """Nothing, since adopting a document runs no model."""
        return b""

    def load(self, dumped: bytes) -> bool:
        return False

    def news(self, given: list[Span] | None) -> list[Entry]:
        """The mentions found since the last call; or else just the given ones."""
        chains = self.state.chains
        fresh = list(islice(reversed(chains), len(chains) - self._reported))[::-1]
        self._reported = len(chains)
        entries = []
        for span, number in zip(fresh if given is None else given, self._ids, strict=False):
            if span in self._alone:
                self._entities.setdefault(chains[span], self._alone.pop(span))
                continue
            entity = self._entities.setdefault(chains[span], number) if span in chains else number
            entries.append(Entry(number, entity, span))
        return entries


def _advance(writer: Writer, texts: Sequence[tuple[State, Document, int]]) -> None:
    running = [(state, state.read(state.sentences(text, offset))) for state, text, offset in texts]
    while inputs := [(state, *turn) for state, turns in running if (turn := next(turns, None))]:
        longest = max([word.form for word in shown][::-1].index(FOCUS) for _, shown, _ in inputs)
        outputs = writer.write([prompt for *_, prompt in inputs], _PIECES_PER_WORD * longest)
        for (state, shown, _), output in zip(inputs, outputs, strict=True):
            obey(output, shown, state)
