"""Writes an article's events, and the entities around them, as the records of a document."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from deixis.core import Document, EntityRecord, LinkRecord, MentionKind, MentionRecord
from deixis.events.article import Article, NounPhrase, Phrase
from deixis.events.participants import Role

EVENT = "event"
SCHEME = "events"
_LINK_TYPES = {"before": "participant", "after": "participant", "time": "time", "place": "place"}


class LinkedMention(NamedTuple):
    """A mention of an event, with what was decided about it."""

    trigger: Phrase
    identity: str
    score: float
    arguments: dict[Role, NounPhrase]


def annotate(
    article: Article, events: Sequence[LinkedMention], names: Mapping[int, str] | None, key: str
) -> Document:
    """The article with its events. Its tokens are left out, as they would double its size.

    Args:
        article: Its resolver's chains are replaced.
        events: In text order.
        names: The identities of its named entities; None to keep events alone.
        key: Sets the identities of its other entities apart from those in other articles.
    """
    document = article.document
    numbers: dict[str, int] = {}
    entities: list[EntityRecord] = []
    mentions: list[MentionRecord] = []

    def number(identity: str, kind: str | None) -> int:
        if identity not in numbers:
            numbers[identity] = len(entities)
            entities.append(EntityRecord(len(entities), type=kind, identity=identity))
        return numbers[identity]

    for index, (trigger, identity, score, _) in enumerate(events):
        token, entity = document.tokens[trigger.head], number(identity, EVENT)
        head, kind = (token.start, token.end), _kind(article.tags[trigger.head])
        mentions.append(MentionRecord(index, entity, (trigger.span,), head, kind, score))

    links = []
    if names is not None:
        heads = {event.trigger.head for event in events}
        spans = {event.trigger.span for event in events}
        others = [
            n
            for n in article.noun_phrases
            if n.phrase.head not in heads and n.phrase.span not in spans
        ]
        roles = [
            (i, role, a.mention) for i, e in enumerate(events) for role, a in e.arguments.items()
        ]
        wanted = {mention.entity for _, _, mention in roles}.union(names)
        wanted &= {mention.entity for mention, _, _ in others if mention.kind != "pronoun"}
        ids = {}
        for mention, label, _ in others:
            if (entity := mention.entity) in wanted:
                ids[mention.id] = len(mentions)
                # Only what a trigger names is an event here.
                label = None if label == EVENT else label
                entity = number(names.get(entity) or f"entity:{key}-{entity}", label)
                mentions.append(replace(mention, id=len(mentions), entity=entity))
        links = [LinkRecord(i, ids[m.id], _LINK_TYPES[role]) for i, role, m in roles if m.id in ids]
    return Document(
        document.text,
        scheme=SCHEME,
        notice=document.notice,
        segments=document.segments,
        mention_records=tuple(map(_compact, mentions)),
        entity_records=tuple(entities),
        link_records=tuple(map(_shared, links)),
    )


def _compact(mention: MentionRecord) -> MentionRecord:
    """The same record in half the memory: spans and scores recur from article to article."""
    spans, head, score = _shared(mention.spans), _shared(mention.head), _shared(mention.score)
    return replace(mention, spans=spans, head=head, score=score)


@lru_cache(2**17, typed=True)
def _shared[Value: Hashable](value: Value) -> Value:
    """One object for equal values."""
    return value


def _kind(tag: str) -> MentionKind:
    return "verb" if tag.startswith("V") else "pronoun" if tag in ("PRP", "DT") else "noun"
