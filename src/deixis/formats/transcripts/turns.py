"""Between `(speaker, text)` pairs and a document with a turn to each line."""

from collections.abc import Iterable
from itertools import groupby

from deixis.core import Document, Segment
from deixis.formats.source import Source

Said = tuple[str, str]

# What chat logs and spreadsheets call the two fields, the more telling names first.
SPEAKER_FIELDS = (
    "speaker",
    "name",
    "author",
    "sender",
    "from",
    "character",
    "participant",
    "user",
    "role",
)
TEXT_FIELDS = ("text", "content", "message", "utterance", "transcript", "line", "value", "body")


def conversation(
    turns: Iterable[Said], source: Source, line: int, name: str | None = None
) -> Document:
    """Build the document of a conversation that starts on `line`."""
    texts, segments, size = [], [], 0
    for speaker, text in turns:
        if text := text.strip():
            texts.append(text)
            segments.append(Segment(size, size + len(text), " ".join(speaker.split()), "turn"))
            size += len(text) + 1
    document = Document("\n".join(texts), name or source.name, segments=tuple(segments))
    return source.found(document, line, annotated=False)


def turns_of(document: Document) -> list[Said]:
    """A document's turns. One speaker's sentences in a row make one."""
    runs = groupby(document.segments, lambda s: (s.speaker, s.kind == "turn" and s.start))
    spoken = ((speaker, list(segments)) for (speaker, _), segments in runs)
    return [(who or "Unknown", document.text[run[0].start : run[-1].end]) for who, run in spoken]
