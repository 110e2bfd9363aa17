"""What the networks that read tokens are given, and how their answers become triggers."""

from collections.abc import Iterator

import numpy as np

from deixis.core import Span
from deixis.events.article import Article
from deixis.events.vocabulary import Vocabulary, unit
from deixis.runtime.interface import Floats

OUTSIDE, BEGINS, CONTINUES = range(3)
# Brings the numbers of a unit vector to the size of the encoder's.
_SCALE = 16
_STRETCH = 128


def token_inputs(article: Article, vocabulary: Vocabulary) -> Floats:
    """Each token's state and its lemma's vector."""
    return np.hstack([article.states, vocabulary.vectors(article.lemmas) * _SCALE], dtype="f")


def trigger_inputs(article: Article, vocabulary: Vocabulary) -> Floats:
    """`token_inputs` and each token's sense."""
    return np.hstack([token_inputs(article, vocabulary), unit(article.senses) * _SCALE], dtype="f")


def stretches(article: Article) -> Iterator[slice]:
    """Short runs of tokens that cover an article, cut between sentences unless one is too long."""
    ends = np.r_[np.flatnonzero(np.diff(article.sentences)) + 1, len(article.words)]
    start = 0
    while start < len(article.words):
        fitting = ends[: np.searchsorted(ends, start + _STRETCH, "right")]
        stop = int(fitting[-1]) if len(fitting) and fitting[-1] > start else start + _STRETCH
        yield slice(start, stop)
        start = stop


def decode_triggers(article: Article, chances: Floats, threshold: float) -> list[Span]:
    """The spans of the triggers, from each token's chance of the three labels."""
    tokens, sentences = article.document.tokens, article.sentences
    spans: list[Span] = []
    last = -2
    for i in np.flatnonzero(1 - chances[:, OUTSIDE] >= threshold).tolist():
        continues = chances[i, CONTINUES] > chances[i, BEGINS]
        if continues and last == i - 1 and sentences[last] == sentences[i]:
            spans[-1], last = (spans[-1][0], tokens[i].end), i
        elif not continues and article.tags[i] and article.words[i][:1].isalnum():
            spans.append((tokens[i].start, tokens[i].end))
            last = i
    return spans
