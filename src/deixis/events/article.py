"""An encoded article as arrays: its words, its entities, and the mentions of its events."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from deixis.core import Document, MentionRecord, Span
from deixis.linking.encoding import Encoding
from deixis.runtime.interface import Floats, Ints
from deixis.text.lemmas import lemma
from deixis.text.segmentation import model_sentences

_LIGHT_VERBS = frozenset({"be", "have", "get"})


class Phrase(NamedTuple):
    """A mention: its characters, and the indices of its first, last and head token."""

    span: Span
    first: int
    last: int
    head: int


class NounPhrase(NamedTuple):
    """One of the resolver's mentions, with its entity's type."""

    mention: MentionRecord
    type: str | None
    phrase: Phrase


@dataclass(frozen=True)
class Article:
    """The lists and arrays have an item for each token.

    Attributes:
        document: Resolved, with a mention for every noun phrase.
        words: In lower case.
        sentences: The number of each token's sentence.
        senses: What each word means there, once an `EventModel` has read the article.
    """

    document: Document
    states: Floats
    words: list[str]
    tags: list[str]
    lemmas: list[str]
    sentences: Ints
    senses: Floats
    _starts: list[int]
    _ends: list[int]

    @classmethod
    def of(cls, encoding: Encoding) -> Self:
        document = encoding.document
        starts, ends = [t.start for t in document.tokens], [t.end for t in document.tokens]
        words = [document.text[start:end].lower() for start, end in zip(starts, ends, strict=True)]
        tags = [token.tag or "" for token in document.tokens]
        sentences = np.searchsorted([s.start for s in model_sentences(document)[1:]], ends)
        lemmas = list(map(lemma, words, tags, strict=True))
        senses = encoding.states[:, :0]
        return cls(document, encoding.states, words, tags, lemmas, sentences, senses, starts, ends)

    @cached_property
    def noun_phrases(self) -> list[NounPhrase]:
        """In text order. Records, not views, whose cycles would keep a batch in memory."""
        types = {entity.id: entity.type for entity in self.document.entity_records}
        found = [
            NounPhrase(m, types[m.entity], Phrase(span, *self._tokens(*span), head))
            for m in self.document.mention_records
            if m.head
            for span, head in [(m.spans[0], bisect_right(self._ends, m.head[0]))]
        ]
        return sorted(found, key=lambda noun: (noun.phrase.span[0], -noun.phrase.span[1]))

    def triggers(self, spans: Iterable[Span]) -> list[Phrase]:
        """Find the tokens and the head of each mention of an event."""
        ranges = ((span, *self._tokens(*span)) for span in spans)
        return [Phrase(span, first, last, self._head(first, last)) for span, first, last in ranges]

    def _tokens(self, start: int, end: int) -> tuple[int, int]:
        """The first and last token that a span touches, or else the nearest."""
        first = min(bisect_right(self._ends, start), len(self._ends) - 1)
        return first, max(first, bisect_left(self._starts, end) - 1)

    def _head(self, first: int, last: int) -> int:
        """The verb that opens a phrase, or else its last noun before any preposition."""
        while first < last and self.lemmas[first] in _LIGHT_VERBS:
            first += 1
        if self.tags[first].startswith("V"):
            return first
        stop = next((i for i in range(first + 1, last) if self.tags[i] == "IN"), last + 1)
        for kind in ("NN", "V", "JJ"):
            if found := [i for i in range(first, stop) if self.tags[i].startswith(kind)]:
                return found[-1]
        return first
