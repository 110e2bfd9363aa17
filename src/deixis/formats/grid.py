"""A document counted in tokens, for the writers of formats that have no character offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from deixis.core import Document, FormatError, MentionRecord, Segment, Span, Token
from deixis.formats.draft import indices, is_empty, runs
from deixis.formats.losses import Losses

# Combining accents stay with their letter.
_WORD = re.compile(r"\w[\w\u0300-\u036f]*|\S")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


@dataclass(frozen=True)
class GridMention:
    """A mention with its ranges of `Grid.tokens`."""

    record: MentionRecord
    ranges: list[Span]

    @property
    def extent(self) -> Span:
        """From its first token to its last, over any gaps."""
        return self.ranges[0][0], self.ranges[-1][1]


class Grid:
    """Tokens, sentences and mentions that line up.

    A document without tokens is cut at white space, punctuation and the edges of its mentions.
    One without segments has a sentence for each line.

    Attributes:
        words: Each token's text, with any white space in it turned into single spaces.
        sentences: Each segment with its tokens. Every token is in exactly one.
        mentions: Those that have tokens, in text order.
    """

    def __init__(self, document: Document, losses: Losses, empty_tokens: bool = False) -> None:
        self.document, self.losses = document, losses
        self._lay_out(document.tokens or _tokenize(document), empty_tokens)
        text = document.text
        self.words = [" ".join(text[token.start : token.end].split()) for token in self.tokens]
        self._filled = [i for i, token in enumerate(self.tokens) if not is_empty(token)]
        self._starts = [self.tokens[i].start for i in self._filled]
        self._ends = [self.tokens[i].end for i in self._filled]
        self._empty_at = {t.start: i for i, t in enumerate(self.tokens) if is_empty(t)}
        if any(end > start for end, start in zip(self._ends, self._starts[1:], strict=False)):
            raise FormatError(
                f"the tokens of {document.id or document!r} overlap or are out of order; "
                "correct them, or write jsonl"
            )
        self.sentences = self._sentences()
        mentions = (GridMention(m, self._ranges(m)) for m in document.mention_records)
        self.mentions = sorted(
            (m for m in mentions if m.ranges), key=lambda m: (m.extent[0], -m.extent[1])
        )

    def _lay_out(self, tokens: Iterable[Token], empty_tokens: bool) -> None:
        """Drop the empty tokens, or else add one for each hidden mention that lacks its own."""
        text = self.document.text
        numbered = [
            (index, token)
            for index, token in enumerate(tokens)
            if text[token.start : token.end].strip() or (empty_tokens and is_empty(token))
        ]
        if len(numbered) < len(self.document.tokens):
            self.losses.add("empty tokens")
        if empty_tokens:
            anchors = {m.spans[0][0] for m in self.document.mention_records if _is_hidden(m)}
            anchors -= {token.start for _, token in numbered if is_empty(token)}
            if anchors:
                numbered += [(-2, Token(anchor, anchor)) for anchor in anchors]
                numbered.sort(key=lambda pair: (pair[1].start, pair[1].end))
        self.position = {old: new for new, (old, _) in enumerate(numbered) if old >= 0}
        parents = self.position | {-1: -1}
        self.tokens = [
            token if token.parent is None else replace(token, parent=parents.get(token.parent))
            for _, token in numbered
        ]

    def _sentences(self) -> list[tuple[Segment, range]]:
        segments = self.document.segments or [
            Segment(*line.span()) for line in _LINE.finditer(self.document.text)
        ]
        starts = [token.start for token in self.tokens]
        by_first: dict[int, Segment] = {}
        # Of several segments that start at one token, such as a turn and its first sentence, the
        # shortest stands.
        for segment in sorted(segments, key=lambda s: (s.start, -s.end)):
            by_first[bisect_left(starts, segment.start)] = segment
        by_first.setdefault(0, Segment(0, 0))
        edges = sorted({*by_first, len(starts)})
        return [(by_first[first], range(first, stop)) for first, stop in pairwise(edges)]

    def _ranges(self, mention: MentionRecord) -> list[Span]:
        if mention.token_spans and mention.token_spans[-1][1] <= len(self.document.tokens):
            kept = (self.position.get(index) for index in indices(mention.token_spans))
            ranges = runs(index for index in kept if index is not None)
        else:
            ranges = self.cover(mention.spans)
        if not ranges:
            self.losses.add("hidden mentions" if _is_hidden(mention) else "mentions of no token")
        return ranges

    def cover(self, spans: Iterable[Span]) -> list[Span]:
        """The ranges of the tokens that some spans touch."""
        covered = []
        for start, end in spans:
            first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
            if start == end and start in self._empty_at:
                covered.append((self._empty_at[start], self._empty_at[start] + 1))
            elif start < end and first <= last:
                covered.append((self._filled[first], self._filled[last] + 1))
                if (self._starts[first], self._ends[last]) != (start, end):
                    self.losses.add("boundaries inside or between tokens")
        return covered if len(covered) < 2 else runs(indices(covered))

    def check_spacing(self) -> None:
        """Note a loss unless the text is just the words joined by spaces."""
        self.losses.altered("the text's exact spacing", self.document.text, " ".join(self.words))

    def entity_numbers(self) -> dict[int, int]:
        """A number for each entity that a format can write: its id, unless any is negative."""
        ids = sorted({mention.record.entity for mention in self.mentions})
        shift = max(0, -ids[0]) if ids else 0
        return {entity: entity + shift for entity in ids}


def _is_hidden(mention: MentionRecord) -> bool:
    return all(start == end for start, end in mention.spans)


def _tokenize(document: Document) -> list[Token]:
    edges = {edge for m in document.mention_records for span in m.spans for edge in span}
    edges.update(edge for s in document.segments for edge in (s.start, s.end))
    return [
        Token(*word.span())
        for start, end in pairwise(sorted(edges | {0, len(document.text)}))
        for word in _WORD.finditer(document.text, start, end)
    ]
