"""A document as the model reads it: the words that carry meaning, and where each one stands."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
from msgspec import Struct

from deixis.core import Document, Span
from deixis.linking.lexicon import CASE, PRONOUN, Lexicon, word_hash
from deixis.runtime.interface import Ints
from deixis.text.segmentation import model_sentences

SENTENCE, PARAGRAPH, SPEAKER, SPEAKER_NAME, QUOTE, LAYOUT = range(PRONOUN + 1, PRONOUN + 7)
_OPENING_QUOTES = {"“": "”", "‘": "’", "``": "''", '"': '"', "«": "»", "'": "'"}
_MARKS = {*_OPENING_QUOTES, *_OPENING_QUOTES.values()}
_LONGEST_SCARE_QUOTE = 8
_LONGEST_GAP = 1000


@dataclass(frozen=True, slots=True)
class Passage:
    """The words of a segmented document, less emoji and markup.

    Attributes:
        tokens: Each word's index in `document.tokens`.
        forms: Each word as it was typed.
        words: A row of facts for each word: those of the lexicon, then `SENTENCE` to `LAYOUT`.
        pieces: The pieces of all the words.
        piece_starts: Where each word starts in `pieces`, and then their number.
        sentence_starts: The first word of each sentence.
        first_word: How many words came before, in a stream.
    """

    document: Document
    tokens: list[int]
    forms: list[str]
    words: Ints
    pieces: Ints
    piece_starts: Ints
    sentence_starts: list[int]
    first_word: int

    def __len__(self) -> int:
        return len(self.tokens)

    def characters(self, first: int, last: int) -> Span:
        """The character span of the words from `first` to `last`, both included."""
        tokens = self.document.tokens
        return tokens[self.tokens[first]].start, tokens[self.tokens[last]].end

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The first and last word that a character span touches, or else the nearest word."""
        tokens = self.document.tokens
        first = bisect_right(self.tokens, start, key=lambda token: tokens[token].end)
        last = bisect_left(self.tokens, end, key=lambda token: tokens[token].start) - 1
        first = min(first, len(self) - 1)
        return first, max(first, last)


class Cursor(Struct):
    """Where reading stands, so that text which arrives later carries on from there.

    Attributes:
        closing: The mark that will end the open quotation, if there is one.
        gap: The white space since the last sentence.
    """

    word: int = 0
    sentence: int = 0
    paragraph: int = 0
    quotes: int = 0
    closing: str = ""
    speaker: str | None = None
    gap: str = ""


def read_passage(document: Document, lexicon: Lexicon, cursor: Cursor | None = None) -> Passage:
    """Prepare a document that has tokens and segments, and move the cursor past it."""
    cursor = cursor or Cursor()
    text = document.text
    typed = [text[token.start : token.end] for token in document.tokens]
    entries = list(map(lexicon.look_up, typed))
    tokens = [index for index, entry in enumerate(entries) if entry.pieces]
    starts = [document.tokens[index].start for index in tokens]
    sentences = model_sentences(document)
    cuts = [bisect_left(starts, segment.start) for segment in sentences[1:]]

    rows: list[tuple[int, ...]] = []
    sentence_starts: list[int] = []
    previous_end, first_word, opened = 0, cursor.word, -_LONGEST_SCARE_QUOTE
    paragraph, quotes, closing = cursor.paragraph, cursor.quotes, cursor.closing
    for segment, first, stop in zip(sentences, [0, *cuts], [*cuts, len(tokens)], strict=False):
        if first == stop:
            continue
        position = 1
        gap, cursor.gap = cursor.gap + text[previous_end : segment.start], ""
        if segment.speaker != cursor.speaker or not paragraph or _breaks_paragraph(gap):
            position, paragraph, closing = 2, paragraph + 1, ""
        speaker = cursor.speaker = segment.speaker
        previous_end = segment.end
        names = (word_hash(speaker), word_hash(speaker.split(" ")[0])) if speaker else (0, 0)
        place = (cursor.sentence + len(sentence_starts), paragraph, *names)
        sentence_starts.append(first)
        for index in tokens[first:stop]:
            if (mark := typed[index]) in _MARKS:
                token = document.tokens[index]
                left, right = text[token.start - 1 : token.start], text[token.end : token.end + 1]
                if mark == closing and not _is_apostrophe(mark, left, right, len(rows) - opened):
                    closing = ""
                elif _opens(mark, left, right, closing):
                    closing, quotes = _OPENING_QUOTES[mark], quotes + 1
                    # A quotation that opens a paragraph is speech, however short.
                    opened = -_LONGEST_SCARE_QUOTE if position == 2 else len(rows)
            facts = entries[index].facts
            layout = facts[CASE] + 4 * position + (12 if closing else 0)
            rows.append((*facts, *place, quotes if closing else 0, layout))
            position = 0

    cursor.word += len(tokens)
    cursor.sentence += len(sentence_starts)
    cursor.paragraph, cursor.quotes, cursor.closing = paragraph, quotes, closing
    cursor.gap = (cursor.gap + text[previous_end:])[-_LONGEST_GAP:]
    pieces = [entries[index].pieces for index in tokens]
    return Passage(
        document,
        tokens,
        [typed[index] for index in tokens],
        np.array(rows, np.int64).reshape(-1, LAYOUT + 1),
        np.fromiter(chain.from_iterable(pieces), np.int64),
        np.fromiter(accumulate(map(len, pieces), initial=0), np.int64),
        sentence_starts,
        first_word,
    )


def _opens(mark: str, left: str, right: str, closing: str) -> bool:
    """Whether a mark between two characters starts a quotation, even if the last was not closed."""
    if mark == "'":
        return not closing and not left.strip() and right.isupper()
    return mark in _OPENING_QUOTES and closing in ("", _OPENING_QUOTES[mark])


def _is_apostrophe(mark: str, left: str, right: str, quoted_words: int) -> bool:
    """As in "the boys' school" and "'em". Speech ends in punctuation; a short phrase need not."""
    is_attached = right.isalpha() or (left.isalpha() and quoted_words >= _LONGEST_SCARE_QUOTE)
    return mark in "'’" and is_attached


def _breaks_paragraph(gap: str) -> bool:
    """A blank line does. One line break may be a wrap, which must not change the result."""
    return len((gap + ".").splitlines()) > 2
