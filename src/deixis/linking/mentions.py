"""Chooses mentions among a window's spans and lists the facts about each."""

from collections.abc import Iterable, Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np

from deixis.linking import lexicon, passage
from deixis.linking.windows import Window
from deixis.runtime.interface import COLUMNS, CONTENT_WORDS, Floats, Ints

# Doubtful spans stay in as candidates, since a link can confirm them.
_LEAST_PROBABILITY = 0.2
_LEAST_LOGIT = log(_LEAST_PROBABILITY / (1 - _LEAST_PROBABILITY))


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


def find_mentions(window: Window, spans: Floats, heights: Floats) -> list[Found]:
    """Take the likeliest spans that neither cross nor share a head, in text order."""
    size = window.stop - window.start
    firsts, lasts = np.nonzero(spans[:size, :size] > _LEAST_LOGIT)
    proposals = zip(spans[firsts, lasts].tolist(), firsts.tolist(), lasts.tolist(), strict=True)
    ranked = sorted((span for span in proposals if span[1] <= span[2]), reverse=True)
    height = heights[:size].tolist()
    paragraph = window.passage.words[window.start : window.stop, passage.PARAGRAPH].tolist()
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


def list_facts(window: Window, mentions: Sequence[Found]) -> Ints:
    """Return a row for each mention, laid out as `Column`, with document and order left zero."""
    words = window.passage.words[window.start : window.stop].tolist()
    hashes = [word[lexicon.HASH] for word in words]
    contents = [word[lexicon.CONTENT] for word in words]
    start = window.passage.first_word + window.start
    padding = [0] * CONTENT_WORDS
    rows = []
    for first, head, last, _ in mentions:
        word = words[head]
        content = [*filter(None, contents[first : last + 1]), *padding]
        # The last content word, so that "Ada Lovelace's" still matches "Lovelace".
        final = next((i for i in range(last, head, -1) if contents[i]), head)
        rows.append(
            (
                0,
                0,
                start + first,
                start + last,
                *word[passage.SENTENCE : passage.QUOTE + 1],
                word[lexicon.PRONOUN],
                sum(hashes[first : last + 1]),
                word[lexicon.HASH],
                word[lexicon.STEM],
                hashes[final],
                *content[:CONTENT_WORDS],
            )
        )
    return np.array(rows, np.int64).reshape(-1, COLUMNS)
