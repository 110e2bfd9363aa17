"""Reads a batch of windows, and keeps only what linking needs: their tags and mentions."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deixis.core import Span
from deixis.linking.cues import Cues, Naming, Quotation
from deixis.linking.mentions import find_mentions, list_facts, with_heads
from deixis.linking.windows import Window
from deixis.runtime.interface import Encoded, Floats, Ints


class Candidate(NamedTuple):
    """A likely mention: its characters, head word, probability of being one, and name."""

    span: Span
    head: int
    probability: float
    naming: Naming | None


class Reading(NamedTuple):
    """A window's tags, and its likely mentions with their states and facts.

    Attributes:
        words: The state of every word, kept only for the tasks that ask for it.
    """

    tags: list[str]
    candidates: list[Candidate]
    states: Floats
    facts: Ints
    quotations: list[Quotation]
    words: Floats | None


def read_windows(
    windows: Sequence[Window],
    given: Sequence[list[Span] | None],
    encoded: Encoded,
    tag_names: Sequence[str],
    *,
    keep_words: bool,
) -> list[Reading]:
    """Pick each window's mentions: those in its document's `given` spans, or else the model's."""
    readings = []
    for window, chosen, states, spans, heights, tags in zip(windows, given, *encoded, strict=True):
        start, passage = window.start, window.passage
        if chosen is None:
            found = find_mentions(window.words, spans, heights)
            characters = [passage.characters(start + m.first, start + m.last) for m in found]
        else:
            characters, words = _given_in(window, chosen)
            found = with_heads(words, heights)
        size = window.stop - start
        tagged = [tag_names[tag] for tag in tags[:size].tolist()]
        cues = Cues(window, tagged, found)
        candidates = [
            Candidate(span, start + mention.head, mention.probability, cues.name(mention))
            for span, mention in zip(characters, found, strict=True)
        ]
        ends = np.array([mention[:3] for mention in found], np.int64).reshape(-1, 3)
        facts = list_facts(window.words, ends, passage.first_word + start)
        kept = states[:size] if keep_words else None
        readings.append(Reading(tagged, candidates, states[ends], facts, cues.quotations(), kept))
    return readings


def _given_in(window: Window, given: list[Span]) -> tuple[list[Span], list[tuple[int, int]]]:
    """The given spans that start in a window, as characters and as the window's words."""
    low, high = (bisect_left(given, edge, key=lambda span: span[0]) for edge in window.characters)
    words = (window.passage.covering(*span) for span in given[low:high])
    return given[low:high], [
        (first - window.start, min(last, window.stop - 1) - window.start) for first, last in words
    ]
