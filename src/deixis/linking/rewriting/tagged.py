"""A document's words with their tags, and the questions that rewriting asks of their places."""

import re
from bisect import bisect_left, bisect_right

from deixis.core import Document, Span
from deixis.text.words import plain_form

_CODE = re.compile(r"```[\s\S]*?```|`[^`\n]{1,200}`")
_QUOTATION_MARK = re.compile('["“”]')


class TaggedText:
    """The words of a tagged document, less emoji and markup, by index."""

    def __init__(self, document: Document) -> None:
        self.text = text = document.text
        forms = {
            typed: plain_form(typed) for typed in {text[t.start : t.end] for t in document.tokens}
        }
        self.tokens = [token for token in document.tokens if forms[text[token.start : token.end]]]
        self.apostrophe = "’" if text.count("’") > text.count("'") else "'"
        self._words = [forms[text[token.start : token.end]].lower() for token in self.tokens]
        self._starts = [token.start for token in self.tokens]
        self._segments = document.segments
        self._segment_starts = [segment.start for segment in document.segments]
        self._code_edges = [edge for match in _CODE.finditer(text) for edge in match.span()]
        self._quotation_marks = [match.start() for match in _QUOTATION_MARK.finditer(text)]

    def word(self, index: int) -> str:
        """The word in lower case with plain marks; empty past either end."""
        return self._words[index] if 0 <= index < len(self._words) else ""

    def tag(self, index: int) -> str:
        return self.tokens[index].tag or "" if 0 <= index < len(self.tokens) else ""

    def typed(self, index: int) -> str:
        return self.text[self.tokens[index].start : self.tokens[index].end]

    def span(self, first: int, last: int) -> Span:
        return self.tokens[first].start, self.tokens[last].end

    def within(self, span: Span) -> range:
        """The words that start inside a span."""
        return range(bisect_left(self._starts, span[0]), bisect_left(self._starts, span[1]))

    def follows_space(self, index: int) -> bool:
        gap = self.text[self.tokens[index - 1].end : self.tokens[index].start]
        return any(map(str.isspace, gap))

    def opens_sentence(self, index: int) -> bool:
        """Whether the word would have a capital whatever it was."""
        segment = bisect_right(self._segment_starts, self._starts[index]) - 1
        is_first = not index or self._starts[index - 1] < self._segment_starts[max(segment, 0)]
        return is_first or not (self.word(index - 1)[:1].isalpha() or self.word(index - 1) == ",")

    def is_code(self, index: int) -> bool:
        return bisect_right(self._code_edges, self._starts[index]) % 2 == 1

    def voice(self, index: int) -> tuple[str | None, int]:
        """Equal for two words only if "I" means the same person at both."""
        offset = self._starts[index]
        segment = self._segments[max(bisect_right(self._segment_starts, offset) - 1, 0)]
        marks = bisect_right(self._quotation_marks, offset)
        return segment.speaker, marks * (marks % 2)
