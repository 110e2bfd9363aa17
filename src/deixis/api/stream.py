"""`Stream`: text in as it comes, Link and Append actions out."""

from base64 import b64decode, b64encode
from os import PathLike
from zlib import crc32

import msgspec

from deixis import formats
from deixis.api.limits import check_size
from deixis.core import Document, FormatError, InputError, Segment
from deixis.core.actions import Action
from deixis.linking import stream
from deixis.text.arrival import Arrival
from deixis.text.segmentation import segment

_KEY = "stream"


class _Saved(msgspec.Struct):
    """What a saved document has in its metadata.

    Attributes:
        state: The linker's state, which only spares reading the text again.
        checksum: Of the state and the document, so that an edited document is read again.
    """

    arrival: Arrival
    state: str = ""
    checksum: int = 0


class Stream:
    """Resolves a text that grows. `Resolver.stream` makes one, for one thread at a time."""

    def __init__(
        self, linked: stream.Stream, resume: str | PathLike[str] | Document | None = None
    ) -> None:
        self._linked, self._arrival = linked, Arrival()
        if resume is not None:
            self._resume(resume)

    def feed(self, text: str, *, speaker: str | None = None) -> list[Action]:
        """Add text, exactly as given, and return the actions of the sentences that it completes.

        Args:
            text: Any amount, even part of a word. An unfinished sentence waits for more.
            speaker: Who says it. The text is then a whole turn, and none of it waits.
        """
        if not isinstance(text, str) or not isinstance(speaker, str | None):
            raise InputError("a stream takes a string, and a speaker's name as a string")
        check_size(self._linked.size + len(self._arrival.waiting) + len(text), "the stream")
        if speaker is None:
            return self._link(self._arrival.take(text))
        turn = segment(Document(text))
        segments = tuple(Segment(s.start, s.end, speaker) for s in turn.segments)
        return self.flush() + self._link(turn.replace(segments=segments))

    def flush(self) -> list[Action]:
        """Link the text that waits for the end of its sentence, as when the input is over."""
        return self._link(self._arrival.flush())

    @property
    def document(self) -> Document:
        """All the text so far, with the mentions of what has been linked."""
        document = self._linked.document
        return document.replace(text=document.text + self._arrival.waiting)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the state as a native JSON document, for `Resolver.stream(resume=path)`."""
        document, state = self._linked.document, b64encode(self._linked.dump()).decode()
        saved = msgspec.to_builtins(_Saved(self._arrival, state, _checksum(document, state)))
        formats.write(document.replace(metadata={**document.metadata, _KEY: saved}), path, "json")

    def _link(self, piece: Document | None) -> list[Action]:
        return [] if piece is None else self._linked.add(piece).actions

    def _resume(self, source: str | PathLike[str] | Document) -> None:
        document = source if isinstance(source, Document) else _only_document(source)
        metadata = dict(document.metadata)
        try:
            saved = msgspec.convert(metadata.pop(_KEY), _Saved)
        except KeyError, msgspec.ValidationError:
            document, waiting = _without_unread(document)
            saved = _Saved(Arrival(waiting))
        else:
            document = document.replace(metadata=metadata)
        is_intact = saved.checksum == _checksum(document, saved.state)
        self._arrival = saved.arrival
        self._linked.resume(document, b64decode(saved.state) if is_intact else None)


def _only_document(path: str | PathLike[str]) -> Document:
    corpus = formats.read(path)
    if len(corpus) != 1 or not (corpus[0].scheme or corpus[0].mention_records):
        raise FormatError("this is not a saved stream or one resolved document; give one", path)
    return corpus[0]


def _without_unread(document: Document) -> tuple[Document, str]:
    """`Stream.document` ends with the text that was still waiting, which has no tokens."""
    ends = [token.end for token in document.tokens[-1:]] + [m.end for m in document.mentions]
    ends += [sentence.end for sentence in document.segments[-1:]]
    end = max(ends, default=0) if document.tokens or not ends else len(document.text)
    return document.replace(text=document.text[:end]), document.text[end:]


def _checksum(document: Document, state: str) -> int:
    records = (document.mention_records, document.entity_records)
    return crc32(msgspec.msgpack.encode((document.text.encode(errors="replace"), records, state)))
