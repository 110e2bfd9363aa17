"""A document as the sentences and words that a Link-Append model is shown."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from deixis.core import Document, Span
from deixis.text.segmentation import sentence_tokens
from deixis.text.words import plain_form

# The form's own marks are blunted where the text has them, so that text stays text.
_BRACKETS = str.maketrans("[]|", "()/")
_MARKS = re.compile(r"([#*;])\1+|(-)>+")
_LONGEST_WORD = 40


class Word(NamedTuple):
    """A word as the model sees it. A speaker's label has no characters in the text."""

    form: str
    span: Span | None = None


Sentence = list[Word]


def list_sentences(
    document: Document, size: Callable[[str], int], most: int, offset: int = 0
) -> Iterator[Sentence]:
    """Yield a segmented document's sentences, each cut to about `most` pieces."""
    for segment, tokens in sentence_tokens(document):
        label = Word(f"_{_form(segment.speaker).strip('_')}_" if segment.speaker else "_")
        sentence, pieces = [label], 0
        for token in tokens:
            if form := _form(plain_form(document.text[token.start : token.end])):
                if pieces > most:
                    yield sentence
                    sentence, pieces = [label], 0
                sentence.append(Word(form, (token.start + offset, token.end + offset)))
                pieces += size(form)
        if len(sentence) > 1:
            yield sentence


def _form(word: str) -> str:
    joined = "_".join(word[:_LONGEST_WORD].translate(_BRACKETS).split())
    return _MARKS.sub(lambda mark: mark[1] or mark[2], joined)
