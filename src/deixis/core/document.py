"""A document, and the views through which its mentions, entities and links are read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, overload

import msgspec

from deixis.core.errors import InputError
from deixis.core.records import (
    EntityRecord,
    Image,
    LinkRecord,
    MentionKind,
    MentionRecord,
    Record,
    Region,
    Segment,
    Span,
    Token,
)
from deixis.core.rewriting import OffsetMap, RewriteOptions

_NAMING_ORDER = {"name": 0, "noun": 1, None: 2, "verb": 3, "hidden": 4, "pronoun": 5}


class Document(Record, frozen=True, dict=True):
    """A text and what is known about it.

    Attributes:
        scheme: The annotation convention, which tells "absent" from "not annotated".
        metadata: Any JSON values that travel with the document.
        notice: Why a model left the text unread, if it did.
    """

    text: str
    id: str | None = None
    scheme: str | None = None
    tokens: tuple[Token, ...] = ()
    segments: tuple[Segment, ...] = ()
    images: tuple[Image, ...] = ()
    regions: tuple[Region, ...] = ()
    mention_records: tuple[MentionRecord, ...] = msgspec.field(default=(), name="mentions")
    entity_records: tuple[EntityRecord, ...] = msgspec.field(default=(), name="entities")
    link_records: tuple[LinkRecord, ...] = msgspec.field(default=(), name="links")
    metadata: dict[str, Any] = msgspec.field(default_factory=dict)
    notice: str | None = None

    # Rewriting is English grammar and lives above this layer; `deixis.api` supplies it.
    rewriter: ClassVar[Callable[[Document, RewriteOptions], tuple[str, OffsetMap]]]
    # So does the page that a notebook shows.
    displayer: ClassVar[Callable[[Sequence[Document]], str]]

    def __post_init__(self) -> None:
        size = len(self.text)
        mentions = _unique_ids("mention", self.mention_records)
        entities = _unique_ids("entity", self.entity_records)
        regions = _unique_ids("region", self.regions)
        _require("image", (r.image for r in self.regions), _unique_ids("image", self.images))
        _require("entity", (m.entity for m in self.mention_records), entities)
        _require("entity", (i for e in self.entity_records for i in e.members), entities)
        _require("region", (i for m in self.mention_records for i in m.regions), regions)
        _require("mention", (i for k in self.link_records for i in (k.source, k.target)), mentions)
        if not all(mention.spans for mention in self.mention_records):
            raise InputError("a mention has no span; a hidden one needs an empty span as anchor")
        _require_inside("mention", (s for m in self.mention_records for s in m.spans), size)
        _require_inside("head", (m.head for m in self.mention_records if m.head), size)
        _require_inside("token", ((t.start, t.end) for t in self.tokens), size)
        _require_inside("segment", ((s.start, s.end) for s in self.segments), size)

    @classmethod
    def from_chains(cls, text: str, chains: Iterable[Iterable[Span]], **fields: Any) -> Self:
        """Build a document from the character spans of each entity's mentions."""
        spans = [(start, end, entity) for entity, c in enumerate(chains) for start, end in c]
        spans.sort(key=lambda span: (span[0], -span[1]))
        return cls(
            text,
            mention_records=tuple(
                MentionRecord(i, entity, ((start, end),))
                for i, (start, end, entity) in enumerate(spans)
            ),
            entity_records=tuple(map(EntityRecord, sorted({span[2] for span in spans}))),
            **fields,
        )

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        return type(self)(**{**msgspec.structs.asdict(self), **changes})

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        """Every mention in text order, an outer one before those nested in it."""
        ordered = sorted(self.mention_records, key=lambda m: (m.spans[0][0], -m.spans[-1][1]))
        return tuple(Mention(self, record) for record in ordered)

    @cached_property
    def entities(self) -> tuple[Entity, ...]:
        """Every entity, singletons too, ordered by first mention."""
        groups: dict[int, list[Mention]] = {}
        for mention in self.mentions:
            groups.setdefault(mention.record.entity, []).append(mention)
        records = {record.id: record for record in self.entity_records}
        return tuple(Entity(self, records[i], tuple(groups.get(i, ()))) for i in groups | records)

    @cached_property
    def chains(self) -> tuple[Entity, ...]:
        """The entities with two or more mentions, ordered by first mention."""
        return tuple(entity for entity in self.entities if len(entity.mentions) > 1)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The bridging, spatial and recipe relations."""
        by_id = {mention.id: mention for mention in self.mentions}
        return tuple(
            Link(by_id[k.source], by_id[k.target], k.type, k.label, k.score)
            for k in self.link_records
        )

    @cached_property
    def _entity_by_id(self) -> dict[int, Entity]:
        return {entity.id: entity for entity in self.entities}

    @cached_property
    def _region_by_id(self) -> dict[int, Region]:
        return {region.id: region for region in self.regions}

    @overload
    def rewrite(self, *, offsets: Literal[False] = False, **options: Any) -> str: ...
    @overload
    def rewrite(self, *, offsets: Literal[True], **options: Any) -> tuple[str, OffsetMap]: ...
    def rewrite(self, *, offsets: bool = False, **options: Any) -> str | tuple[str, OffsetMap]:
        """Return the text with pronouns replaced by what they refer to.

        Args:
            offsets: Also return the map from offsets in the new text to those in the old.
            **options: The fields of `RewriteOptions`.
        """
        text, offset_map = Document.rewriter(self, RewriteOptions(**options))
        return (text, offset_map) if offsets else text

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= 40 else self.text[:39] + "…"
        return f"<Document {text!r}: {len(self.mentions)} mentions, {len(self.chains)} chains>"

    def _repr_html_(self) -> str:
        return Document.displayer((self,))


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Mention:
    """A `MentionRecord` seen in its document. Each exists once, so it compares by identity."""

    document: Document
    record: MentionRecord

    @property
    def id(self) -> int:
        return self.record.id

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.record.spans

    @property
    def start(self) -> int:
        return self.record.spans[0][0]

    @property
    def end(self) -> int:
        return self.record.spans[-1][1]

    @property
    def text(self) -> str:
        """`document.text[start:end]`, which includes the gaps of a discontinuous mention."""
        return self.document.text[self.start : self.end]

    @property
    def head(self) -> Span | None:
        return self.record.head

    @property
    def kind(self) -> MentionKind | None:
        return self.record.kind

    @property
    def score(self) -> float | None:
        return self.record.score

    @property
    def paraphrase(self) -> str | None:
        return self.record.paraphrase

    @property
    def entity(self) -> Entity:
        return self.document._entity_by_id[self.record.entity]

    @property
    def regions(self) -> tuple[Region, ...]:
        return tuple(self.document._region_by_id[i] for i in self.record.regions)

    def __reduce__(self) -> tuple[Any, ...]:
        return _view, (self.document, "mentions", self.id)

    def __repr__(self) -> str:
        return f"<Mention {self.text!r} {self.start}:{self.end}>"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Entity:
    """An `EntityRecord` seen in its document. Each exists once, so it compares by identity."""

    document: Document
    record: EntityRecord
    mentions: tuple[Mention, ...]

    @property
    def id(self) -> int:
        return self.record.id

    @property
    def name(self) -> str:
        """The stored name, or else the words of the first name, noun phrase or other mention."""
        if self.record.name is not None or not self.mentions:
            return self.record.name or ""
        best = min(self.mentions, key=lambda mention: _NAMING_ORDER[mention.kind])
        return " ".join((best.paraphrase or best.text).split())

    @property
    def type(self) -> str | None:
        return self.record.type

    @property
    def identity(self) -> str | None:
        return self.record.identity

    @property
    def members(self) -> tuple[Entity, ...]:
        return tuple(self.document._entity_by_id[i] for i in self.record.members)

    def __reduce__(self) -> tuple[Any, ...]:
        return _view, (self.document, "entities", self.id)

    def __repr__(self) -> str:
        return f"<Entity {self.name!r}: {len(self.mentions)} mentions>"


@dataclass(frozen=True, slots=True)
class Link:
    """A bridging, spatial or recipe relation between two mentions."""

    source: Mention
    target: Mention
    type: str
    label: str | None
    score: float | None


class Corpus(Record, frozen=True):
    """Documents that belong together."""

    documents: tuple[Document, ...] = ()

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, index: int) -> Document:
        return self.documents[index]

    def __repr__(self) -> str:
        return f"<Corpus: {len(self)} documents>"

    def _repr_html_(self) -> str:
        return Document.displayer(self.documents)


def _view(document: Document, views: str, view_id: int) -> Any:
    return next(view for view in getattr(document, views) if view.id == view_id)


def _unique_ids(
    what: str, records: tuple[MentionRecord | EntityRecord | Region | Image, ...]
) -> set[int]:
    ids = {record.id for record in records}
    if len(ids) < len(records):
        raise InputError(f"two {what} records share an id; give each its own")
    return ids


def _require(what: str, used: Iterable[int], known: set[int]) -> None:
    if missing := set(used) - known:
        raise InputError(f"no {what} has the id {min(missing)}; add it or drop the reference")


def _require_inside(what: str, spans: Iterable[Span], size: int) -> None:
    for start, end in spans:
        if not 0 <= start <= end <= size:
            raise InputError(f"the {what} span {start}:{end} does not fit {size} characters")
