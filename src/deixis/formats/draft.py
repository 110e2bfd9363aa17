"""Builds a document from a format that counts in tokens, not in characters."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, repeat
from operator import add, sub
from typing import Any

from deixis.core import (
    Document,
    EntityRecord,
    LinkRecord,
    MentionRecord,
    Segment,
    Span,
    Token,
)


class Draft:
    """A document being read. Ranges of tokens are half-open, like spans."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.segments: list[Segment] = []
        self.mentions: list[MentionRecord] = []
        self.entities: dict[int, EntityRecord] = {}
        self.links: list[LinkRecord] = []
        self._pieces: list[str] = []
        self._size = 0

    def add_sentence(
        self,
        words: Sequence[str],
        *,
        gaps: Sequence[str] | None = None,
        tags: Iterable[str | None] = repeat(None),
        parents: Iterable[int | None] = repeat(None),
        columns: Iterable[tuple[str, ...]] = repeat(()),
        speaker: str | None = None,
        comments: tuple[str, ...] = (),
        separator: str = " ",
    ) -> None:
        """Append a sentence.

        Args:
            words: The text of each token.
            gaps: The white space before each word; by default one space, except before the first.
            tags: Each token's `tag`.
            parents: Each token's `parent`.
            columns: Each token's `columns`.
            speaker: The segment's `speaker`.
            comments: The segment's `comments`.
            separator: What parts the sentence from the one before it.
        """
        if self.segments:
            self._pieces.append(separator)
            self._size += len(separator)
        if gaps is None:
            gaps = ["", *repeat(" ", len(words) - 1)]
        pieces = list(map(add, gaps, words, strict=False))
        start, *ends = accumulate(map(len, pieces), initial=self._size)
        starts = map(sub, ends, map(len, words), strict=True)
        self.tokens += map(Token, starts, ends, tags, parents, columns, strict=False)
        self._pieces.append("".join(pieces))
        self._size += len(self._pieces[-1])
        self.segments.append(Segment(start, self._size, speaker, comments=comments))

    def add_mention(
        self,
        entity: int,
        ranges: Sequence[Span],
        *,
        head: int | None = None,
        minimal: Sequence[Span] = (),
        **fields: Any,
    ) -> int:
        """Add a mention over ranges of the tokens added so far, and return its id."""
        tokens = self.tokens
        if any(is_empty(tokens[first]) or is_empty(tokens[stop - 1]) for first, stop in ranges):
            fields["token_spans"] = tuple(ranges)
        spans = self._spans(ranges)
        if spans[0][0] == spans[0][1]:
            fields["kind"] = "hidden"
        if head is not None:
            fields["head"] = tokens[head].start, tokens[head].end
            if is_empty(tokens[head]):
                fields["head_token"] = head
        if minimal:
            empty = (tokens[index] for index in indices(minimal) if is_empty(tokens[index]))
            fields["minimal"] = tuple(
                sorted({*self._spans(minimal), *((t.start, t.end) for t in empty)})
            )
        self.mentions.append(MentionRecord(len(self.mentions), entity, spans, **fields))
        return len(self.mentions) - 1

    def add_plain_mentions(self, mentions: Iterable[tuple[int, int, int]]) -> None:
        """Add `(first, stop, entity)` mentions over tokens that all have text, in text order."""
        tokens = self.tokens
        ordered = sorted(mentions, key=lambda mention: (mention[0], -mention[1]))
        self.mentions += [
            MentionRecord(index, entity, ((tokens[first].start, tokens[stop - 1].end),))
            for index, (first, stop, entity) in enumerate(ordered, len(self.mentions))
        ]

    def _spans(self, ranges: Sequence[Span]) -> tuple[Span, ...]:
        """The characters of the ranges' words; if they have none, an empty span as anchor."""
        tokens = self.tokens
        spans = []
        for first, stop in ranges:
            while first < stop and is_empty(tokens[first]):
                first += 1
            if first < stop:
                spans.append((tokens[first].start, tokens[stop - 1].end))
        anchor = tokens[ranges[0][0]].start
        return tuple(spans) or ((anchor, anchor),)

    def finish(self, **fields: Any) -> Document:
        """Build the document. An entity that was given no record gets a plain one."""
        ids = {mention.entity for mention in self.mentions}.union(self.entities)
        return Document(
            "".join(self._pieces),
            tokens=tuple(self.tokens),
            segments=tuple(self.segments),
            mention_records=tuple(self.mentions),
            entity_records=tuple(self.entities.get(i) or EntityRecord(i) for i in sorted(ids)),
            link_records=tuple(self.links),
            **fields,
        )


def is_empty(token: Token) -> bool:
    """Whether a token has no text, like a dropped pronoun."""
    return token.start == token.end


def indices(ranges: Iterable[Span]) -> list[int]:
    """Every index in some ranges."""
    return [index for first, stop in ranges for index in range(first, stop)]


def runs(members: Iterable[int]) -> list[Span]:
    """Group indices into ranges of consecutive ones."""
    ranges: list[Span] = []
    for index in sorted(set(members)):
        first = ranges.pop()[0] if ranges and ranges[-1][1] == index else index
        ranges.append((first, index + 1))
    return ranges


def number_labels(labels: Iterable[str], prefix: str = "") -> dict[str, int]:
    """Give each entity label an id: its own number if all are numbers, or else a running one."""
    unique = list(dict.fromkeys(labels))
    digits = [label.removeprefix(prefix) for label in unique]
    if all(part.isdecimal() and len(part) < 19 for part in digits):
        ids = list(map(int, digits))
        if len(set(ids)) == len(ids):
            return dict(zip(unique, ids, strict=True))
    return {label: number for number, label in enumerate(unique)}
