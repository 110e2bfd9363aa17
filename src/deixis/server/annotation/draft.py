"""A document's records while one edit changes them, and what every edit has in common."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from deixis.core import Document, EntityRecord, InputError, LinkRecord, MentionRecord, Region, Span
from deixis.metrics.words import spoken_tokens
from deixis.text.words import split_words

Label = Annotated[str, msgspec.Meta(max_length=1000)]


class Edit(msgspec.Struct, tag_field="do", tag=str.lower, forbid_unknown_fields=True):
    """One thing that a user does, and can undo."""

    def apply(self, draft: Draft) -> int | None:
        """Change the draft, and return the id of the mention to select if it is another one."""
        raise NotImplementedError


class Draft:
    """Records by id. `finish` tidies what an edit leaves behind."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.mentions = {record.id: record for record in document.mention_records}
        self.entities = {record.id: record for record in document.entity_records}
        self.regions = {record.id: record for record in document.regions}
        self.links = list(document.link_records)

    def mention(self, id: int) -> MentionRecord:
        return _find(self.mentions, id, "mention")

    def region(self, id: int) -> Region:
        return _find(self.regions, id, "box")

    def chain(self, entity: int) -> list[MentionRecord]:
        """An entity's mentions in text order."""
        return sorted((m for m in self.mentions.values() if m.entity == entity), key=text_order)

    def change(self, id: int, **fields: Any) -> None:
        self.mentions[id] = replace(self.mention(id), **fields)

    def new_entity(self, type: str | None = None, name: str | None = None) -> int:
        id = free_id(self.entities)
        self.entities[id] = EntityRecord(id, name, type)
        return id

    def new_mention(self, span: Span, entity: int, **fields: Any) -> int:
        id = free_id(self.mentions)
        self.mentions[id] = MentionRecord(id, entity, (span,), **fields)
        return id

    def move(self, mentions: Iterable[MentionRecord], entity: int) -> None:
        """Put mentions in an entity. The model's score was for their old one."""
        for mention in mentions:
            self.change(mention.id, entity=entity, score=None)

    def drop_links(self, is_dropped: Callable[[LinkRecord], bool]) -> None:
        self.links = [link for link in self.links if not is_dropped(link)]

    @cached_property
    def words(self) -> list[Span]:
        return spoken_tokens(self.document) or split_words(self.document.text)

    def word_range(self, start: int, end: int) -> Span:
        """The indices of the first word that a span touches, and of the one after the last."""
        first = bisect_right(self.words, start, key=lambda word: word[1])
        return first, bisect_left(self.words, end, key=lambda word: word[0])

    def whole_words(self, start: int, end: int) -> Span:
        """A span without white space at its ends, widened to the words that it touches."""
        first, stop = self.word_range(start, end)
        if first >= stop or not 0 <= start < end <= len(self.document.text):
            raise InputError("a mention needs at least one word; select some")
        return self.words[first][0], self.words[stop - 1][1]

    def finish(self) -> Document:
        """The edited document, less the entities that lost their last mention."""
        entity_of = {m.id: m.entity for m in self.mentions.values()}
        emptied = {m.entity for m in self.document.mention_records} - set(entity_of.values())
        entities = (
            replace(e, members=tuple(i for i in e.members if i not in emptied)) if e.members else e
            for e in self.entities.values()
            if e.id not in emptied
        )
        self.drop_links(lambda link: link.source not in entity_of or link.target not in entity_of)
        return self.document.replace(
            mention_records=tuple(self.mentions.values()),
            entity_records=tuple(entities),
            link_records=tuple(self.links),
            regions=tuple(self.regions.values()),
            # It said why the model marked nothing, and now someone has.
            notice=None,
        )


def text_order(mention: MentionRecord) -> tuple[int, int]:
    """The key by which `Document.mentions` is sorted."""
    return mention.spans[0][0], -mention.spans[-1][1]


def is_hidden(mention: MentionRecord) -> bool:
    """Whether a mention has an anchor in place of words."""
    return mention.spans[0][0] == mention.spans[-1][1]


def free_id(records: Iterable[int]) -> int:
    """An id that none of the records has."""
    return max(records, default=-1) + 1


def _find[T](records: dict[int, T], id: int, what: str) -> T:
    if id not in records:
        raise InputError(f"there is no {what} {id}; reload the page")
    return records[id]
