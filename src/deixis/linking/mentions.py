"""Chooses mentions among a window's spans and lists the facts about each."""

from collections.abc import Iterable
from math import exp, log
from typing import NamedTuple

import numpy as np

from deixis.linking import lexicon, passage
from deixis.runtime.interface import COLUMNS, CONTENT_WORDS, Column, Floats, Ints

# Doubtful spans stay in as candidates, since a link can confirm them.
_LEAST_PROBABILITY = 0.2
_LEAST_LOGIT = log(_LEAST_PROBABILITY / (1 - _LEAST_PROBABILITY))
_CONTENT_PLACES = np.arange(CONTENT_WORDS)
_OF_HEAD, _IN_WORD = np.array(
    [
        (Column.SENTENCE, passage.SENTENCE),
        (Column.PARAGRAPH, passage.PARAGRAPH),
        (Column.SPEAKER, passage.SPEAKER),
        (Column.SPEAKER_NAME, passage.SPEAKER_NAME),
        (Column.QUOTE, passage.QUOTE),
        (Column.PRONOUN, lexicon.PRONOUN),
        (Column.HEAD_WORD, lexicon.HASH),
        (Column.HEAD_STEM, lexicon.STEM),
    ]
).T


class Found(NamedTuple):
    """A mention as words of its window, both ends included."""

    first: int
    head: int
    last: int
    probability: float


def text_order(found: Found) -> tuple[int, int]:
    """The sort key that puts an outer mention before those nested in it."""
    return found.first, -found.last


def with_heads(spans: Iterable[tuple[int, int]], heights: Floats) -> list[Found]:
    """Find the heads of spans that are known to be mentions."""
    return [
        Found(first, first + int(heights[first : last + 1].argmax()), last, 1.0)
        for first, last in spans
    ]


def find_mentions(words: Ints, spans: Floats, heights: Floats) -> list[Found]:
    """Take the likeliest spans that neither cross nor share a head, in text order."""
    size = len(words)
    firsts, lasts = np.divmod((spans[:size, :size] > _LEAST_LOGIT).ravel().nonzero()[0], size)
    proposals = zip(spans[firsts, lasts].tolist(), firsts.tolist(), lasts.tolist(), strict=True)
    ranked = sorted((span for span in proposals if span[1] <= span[2]), reverse=True)
    height = heights[:size].tolist()
    paragraph = words[:, passage.PARAGRAPH].tolist()
    latest_end, earliest_start = [0] * size, [size] * size
    by_head: dict[int, Found] = {}
    for logit, first, last in ranked[: 2 * size]:
        head = first
        if first < last:
            if (
                paragraph[first] != paragraph[last]
                or max(latest_end[first + 1 : last + 1]) > last
                or min(earliest_start[first:last]) < first
            ):
                continue
            head = height.index(max(height[first : last + 1]), first)
        if head not in by_head:
            by_head[head] = Found(first, head, last, 1 / (1 + exp(-logit)))
            latest_end[first] = max(latest_end[first], last)
            earliest_start[last] = min(earliest_start[last], first)
    return sorted(by_head.values(), key=text_order)


def list_facts(words: Ints, ends: Ints, start: int = 0) -> Ints:
    """Return a row for each mention, laid out as `Column`, with document and order left zero.

    Args:
        words: Rows of `Passage.words`.
        ends: Each mention's first, head and last word among them.
        start: How many words came before.
    """
    first, head, last = ends.T
    hashes, heads = words[:, lexicon.HASH], words[head]
    sums = hashes.cumsum()
    # The content words, between two that no mention holds.
    contents = np.concatenate(([-1], words[:, lexicon.CONTENT].nonzero()[0], [len(words)]))
    own = contents.take(contents.searchsorted(first)[:, None] + _CONTENT_PLACES, mode="clip")
    # The last content word, so that "Ada Lovelace's" still matches "Lovelace".
    final = np.maximum(head, contents[contents.searchsorted(last, "right") - 1])

    facts = np.zeros((len(ends), COLUMNS), np.int64)
    facts[:, Column.FIRST], facts[:, Column.LAST] = start + first, start + last
    facts[:, _OF_HEAD] = heads[:, _IN_WORD]
    facts[:, Column.TEXT] = sums[last] - sums[first] + hashes[first]
    facts[:, Column.LAST_WORD] = hashes[final]
    content = words[:, lexicon.CONTENT].take(own, mode="clip")
    facts[:, Column.CONTENT :] = content * (own <= last[:, None])
    return facts
