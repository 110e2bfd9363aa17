"""The stored records: flat, immutable and joined by integer ids.

Offsets are code points into `Document.text`, end excluded. `Document` wraps the mention, entity
and link records in views that follow the ids.
"""

from typing import Literal

from msgspec import Struct

Span = tuple[int, int]
MentionKind = Literal["name", "noun", "pronoun", "verb", "hidden"]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The settings that every record shares."""


class Token(Record, frozen=True, gc=False):
    """A word or a punctuation mark.

    Attributes:
        tag: Its Penn Treebank part of speech.
        parent: The index in `Document.tokens` of its syntactic head; -1 for a root.
        columns: The rest of its row in the file it came from, for that format's writer.
    """

    start: int
    end: int
    tag: str | None = None
    parent: int | None = None
    columns: tuple[str, ...] = ()


class Segment(Record, frozen=True):
    """A sentence, a turn or a step.

    Attributes:
        comments: The lines that stood above it in the file it came from.
    """

    start: int
    end: int
    speaker: str | None = None
    kind: Literal["sentence", "turn", "step"] = "sentence"
    comments: tuple[str, ...] = ()


class Image(Record, frozen=True):
    """A picture that goes with the text. Its size is in pixels."""

    id: int
    source: str
    width: int | None = None
    height: int | None = None


class Region(Record, frozen=True):
    """A box `(x0, y0, x1, y1)`, in pixels, in the image with the id `image`."""

    id: int
    image: int
    box: tuple[float, float, float, float]
    label: str | None = None


class MentionRecord(Record, frozen=True):
    """A stretch of text that refers to the entity with the id `entity`.

    Attributes:
        spans: One span, or several in text order if the mention is discontinuous. A hidden
            mention has one empty span, its anchor.
        head: The span of its head word.
        score: The model's probability that the mention belongs to its entity.
        paraphrase: Words for a hidden mention.
        regions: Ids of the regions that show it, best first.
        attributes: Further labels from the file it came from.
        minimal: The spans of its minimal words, where a corpus marks them.
        token_spans: `spans` as ranges of `Document.tokens`, stored only where characters cannot
            tell: when the mention begins or ends with an empty token.
        head_token: The index of its head in `Document.tokens`, stored only if that token is empty.
    """

    id: int
    entity: int
    spans: tuple[Span, ...]
    head: Span | None = None
    kind: MentionKind | None = None
    score: float | None = None
    paraphrase: str | None = None
    regions: tuple[int, ...] = ()
    attributes: dict[str, str] = {}
    minimal: tuple[Span, ...] = ()
    token_spans: tuple[Span, ...] = ()
    head_token: int | None = None


class EntityRecord(Record, frozen=True):
    """A person, thing or event.

    Attributes:
        name: Stored only where it is not the text of the entity's best mention.
        identity: The same string for the same entity in every document.
        members: Ids of the entities that make up this plural one (split antecedents).
    """

    id: int
    name: str | None = None
    type: str | None = None
    identity: str | None = None
    members: tuple[int, ...] = ()


class LinkRecord(Record, frozen=True):
    """A bridging, spatial or recipe relation, from the mention with the id `source` to `target`."""

    source: int
    target: int
    type: str
    label: str | None = None
    score: float | None = None
