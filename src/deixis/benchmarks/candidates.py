"""Reads from predicted chains which candidate a pronoun was taken to mean."""

import re
from collections.abc import Iterable

from deixis.core import Document, Mention, Span

MATCHING = "pronoun:exact|candidate:closest-mention-or-same-head"


def refers_to(result: Document, pronoun: Span, candidates: Iterable[Span]) -> bool:
    """Whether the pronoun is in one chain with any of the spans.

    The pronoun must be a mention exactly. A span is stood for by the mention that overlaps it
    best, singletons included, and by any other with that mention's head.
    """
    entities = {mention.entity for mention in result.mentions if mention.spans == (pronoun,)}
    return any(m.entity in entities for span in candidates for m in _standing_for(result, span))


def occurrences(words: str, text: str) -> list[Span]:
    """Where the words stand in a text, as whole words."""
    return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)]


def _standing_for(result: Document, span: Span) -> list[Mention]:
    def overlap(mention: Mention) -> float:
        shared = min(mention.end, span[1]) - max(mention.start, span[0])
        return shared / (max(mention.end, span[1]) - min(mention.start, span[0]))

    closest = max(result.mentions, key=overlap, default=None)
    if closest is None or overlap(closest) <= 0:
        return []
    return [m for m in result.mentions if m is closest or (m.head and m.head == closest.head)]
