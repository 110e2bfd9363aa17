"""Edits that add, resize, describe and remove mentions."""

from typing import Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from deixis.core import InputError, MentionRecord, Span
from deixis.formats.recipes.scheme import EVENT
from deixis.server.annotation.draft import Draft, Edit, Label, is_hidden
from deixis.server.annotation.events import results_of

# The attributes by which a recipe's mentions name a verb's id.
_VERB_ATTRIBUTES = ("event", "during")


class Add(Edit):
    """Mark some words as a mention of a new entity, or of a new event."""

    start: int
    end: int
    is_event: bool = False

    def apply(self, draft: Draft) -> int:
        span = draft.whole_words(self.start, self.end)
        _require_free(draft, (span,))
        if self.is_event:
            return draft.new_mention(span, draft.new_entity(EVENT), kind="verb")
        return draft.new_mention(span, draft.new_entity())


class Resize(Edit):
    """Give a mention other words."""

    mention: int
    start: int
    end: int

    def apply(self, draft: Draft) -> None:
        _respan(draft, _written(draft, self.mention), (draft.whole_words(self.start, self.end),))


class Nudge(Edit):
    """Move one edge of a mention by a word."""

    mention: int
    edge: Literal["start", "end"]
    step: Literal[-1, 1]

    def apply(self, draft: Draft) -> None:
        mention = _written(draft, self.mention)
        spans, index = list(mention.spans), 0 if self.edge == "start" else -1
        words = list(draft.word_range(*spans[index]))
        words[index] += self.step
        if not 0 <= words[0] < words[1] <= len(draft.words):
            raise InputError(f"its {self.edge} can go no further")
        spans[index] = draft.words[words[0]][0], draft.words[words[1] - 1][1]
        _respan(draft, mention, tuple(spans))


class Remove(Edit):
    """Remove a mention with its relations, and a verb with its results."""

    mention: int

    def apply(self, draft: Draft) -> None:
        mention = draft.mention(self.mention)
        for removed in (*results_of(draft, mention), mention):
            del draft.mentions[removed.id]
        stale = {(key, str(mention.id)) for key in _VERB_ATTRIBUTES}
        for other in [m for m in draft.mentions.values() if stale & m.attributes.items()]:
            kept = dict(item for item in other.attributes.items() if item not in stale)
            draft.change(other.id, attributes=kept)


class Describe(Edit):
    """Set a mention's paraphrase, or its entity's name, type or identity. Blank removes one."""

    mention: int
    paraphrase: Label | UnsetType = UNSET
    name: Label | UnsetType = UNSET
    type: Label | UnsetType = UNSET
    identity: Label | UnsetType = UNSET

    def apply(self, draft: Draft) -> None:
        given = {"name": self.name, "type": self.type, "identity": self.identity}
        fields = {key: text.strip() or None for key, text in given.items() if text is not UNSET}
        entity = draft.mention(self.mention).entity
        draft.entities[entity] = replace(draft.entities[entity], **fields)
        if self.paraphrase is not UNSET:
            draft.change(self.mention, paraphrase=self.paraphrase.strip() or None)


def _written(draft: Draft, id: int) -> MentionRecord:
    if is_hidden(mention := draft.mention(id)):
        raise InputError("a hidden mention has no words to resize; remove it and add another")
    return mention


def _require_free(draft: Draft, spans: tuple[Span, ...], unless: int | None = None) -> None:
    if any(m.spans == spans and m.id != unless for m in draft.mentions.values()):
        raise InputError("those words are a mention already; choose others, or remove that one")


def _respan(draft: Draft, mention: MentionRecord, spans: tuple[Span, ...]) -> None:
    def is_inside(span: Span) -> bool:
        return any(start <= span[0] and span[1] <= end for start, end in spans)

    _require_free(draft, spans, unless=mention.id)
    for result in results_of(draft, mention):
        draft.change(result.id, spans=((spans[-1][1],) * 2,))
    keeps_head = mention.head is not None and is_inside(mention.head)
    draft.change(
        mention.id,
        spans=spans,
        head=mention.head if keeps_head else None,
        # The kind was the head's, except that a verb's marks an event.
        kind=mention.kind if keeps_head or mention.kind == "verb" else None,
        minimal=tuple(filter(is_inside, mention.minimal)),
        token_spans=(),
        head_token=None,
    )
