"""A text that grows: each addition is linked once, and what was decided stands."""

from typing import NamedTuple

from msgspec.structs import replace

from deixis.core import Document, Segment, Span, Token
from deixis.core.actions import Action, Append, Link, Phrase
from deixis.linking.encoding import Encoding
from deixis.linking.follower import Follower
from deixis.linking.ledger import Entry, with_entries
from deixis.linking.pipeline import Pipeline
from deixis.text.segmentation import segment

CONTEXT = 128


class Step(NamedTuple):
    """What one addition brought.

    Attributes:
        offset: Where the piece starts in the whole text.
        encoding: The piece alone, with its own offsets and the stream's ids.
    """

    actions: list[Action]
    offset: int
    encoding: Encoding


class Stream:
    """Links pieces of text, which join exactly as they are given.

    Args:
        context: How many word pieces of the earlier text the encoder reads before each addition.
    """

    def __init__(self, pipeline: Pipeline, context: int = CONTEXT) -> None:
        self._pipeline, self._follower = pipeline, Follower(pipeline, context)
        self._texts: list[str] = []
        self._size = 0
        self._tokens: list[Token] = []
        self._segments: list[Segment] = []
        self._entries: list[Entry] = []
        # The only mention of each entity that has no chain yet.
        self._alone: dict[int, Phrase] = {}

    def add(self, piece: Document, given: list[Span] | None = None) -> Step:
        """Link a piece of whole sentences; with `given`, only those spans of it."""
        offset = self._size
        piece, entries, states = self._follower.add(segment(piece), given)
        self._texts.append(piece.text)
        self._size += len(piece.text)
        for moved, parts in ((self._tokens, piece.tokens), (self._segments, piece.segments)):
            moved += [replace(p, start=p.start + offset, end=p.end + offset) for p in parts]
        self._entries += [_moved(entry, offset) for entry in entries]
        actions = [action for e in entries if (action := self._action(e, piece.text, offset))]
        return Step(actions, offset, Encoding(self._with_records(piece, entries), states))

    @property
    def document(self) -> Document:
        """Everything so far. It is built afresh, in time that grows with its length."""
        text = "".join(self._texts)
        bare = Document(text, tokens=tuple(self._tokens), segments=tuple(self._segments))
        return self._with_records(bare, self._entries)

    def _with_records(self, document: Document, entries: list[Entry]) -> Document:
        scheme, types = self._pipeline.scheme, self._pipeline.manifest.types
        return with_entries(document, entries, scheme, types, renumber=False)

    def _action(self, entry: Entry, text: str, offset: int) -> Action | None:
        start, end = entry.span
        phrase = Phrase(text[start:end], start + offset, end + offset)
        if entry.entity == entry.id:
            self._alone[entry.id] = phrase
            return None
        if antecedent := self._alone.pop(entry.entity, None):
            return Link(entry.entity, phrase, antecedent, entry.score)
        return Append(entry.entity, phrase, entry.score)


def _moved(entry: Entry, offset: int) -> Entry:
    def move(span: Span) -> Span:
        return span[0] + offset, span[1] + offset

    return entry._replace(span=move(entry.span), head=entry.head and move(entry.head))
