"""Decides which response mention stands for which key mention, one to one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from functools import cached_property

import numpy as np

from deixis.core import Document, InputError, MentionRecord, Span
from deixis.metrics.assignment import Ints, best_assignment
from deixis.metrics.pairing import Locate
from deixis.metrics.settings import Settings
from deixis.metrics.words import Word, Words, Zeros, is_zero

# The mentions of one side, by the number of their place.
Mentions = Mapping[int, MentionRecord]
_Weights = dict[tuple[int, int], float]

_KEY, _RESPONSE = 0, 1
# CorefUD's weight for a zero's parent with its relation, against 1 for the parent alone.
_RELATION_WEIGHT = 10
# Far below any difference in overlap, so that it only settles ties.
_EARLIER_BONUS = 1e-6


class Matcher:
    """Matches the mentions of a key document and of a response on the same text."""

    def __init__(
        self, key: Document, response: Document, settings: Settings, locate: Locate
    ) -> None:
        self.documents = key, response
        self._settings, self._locate = settings, locate

    @cached_property
    def words(self) -> Words:
        return Words(self.documents[_KEY])

    @cached_property
    def _zeros(self) -> list[Zeros]:
        return [Zeros(document) for document in self.documents]

    def places(self, side: int, numbers: dict[Hashable, int], fresh: Iterator[int]) -> list[int]:
        """Number the mentions of a side so that equal ones have one number.

        Args:
            side: 0 for the key, 1 for the response.
            numbers: The places that have a number already. New ones are added.
            fresh: Unused numbers.
        """
        mentions = self.documents[side].mention_records
        places = list(map(numbers.setdefault, [m.spans for m in mentions], fresh, strict=False))
        # Spans alone cannot tell apart the mentions that have zeros.
        for index, m in enumerate(mentions):
            if m.token_spans or m.spans[0][0] == m.spans[0][1]:
                place = places[index], *self._zeros[side].within(m)
                places[index] = numbers.setdefault(place, next(fresh))
        if self._settings.match == "head":
            with_heads = zip(places, (self._head(side, m) for m in mentions), strict=True)
            return list(map(numbers.setdefault, with_heads, fresh, strict=False))
        return places

    def match(self, key: Mentions, response: Mentions) -> dict[int, int]:
        """Map response places to key places: zeros by dependency, then equals, then near ones."""
        stages: list[Callable[[Mentions, Mentions], dict[int, int]]] = [_equal]
        if self._settings.zeros == "dependency":
            stages.insert(0, self._by_dependency)
        if self._settings.match != "exact":
            stages.append(self._by_overlap)
        matches: dict[int, int] = {}
        for stage in stages:
            matches |= stage(key, response)
            taken = set(matches.values())
            key = {place: mention for place, mention in key.items() if place not in taken}
            response = {place: m for place, m in response.items() if place not in matches}
        return matches

    def near_misses(self, key: Mentions, response: Mentions) -> dict[int, int]:
        """Match mentions that share at least half of their words, or their head."""
        extents = {place: self._extent(_RESPONSE, mention) for place, mention in response.items()}
        holding = _holders(extents)
        weights = {}
        for ours, mention in key.items():
            extent = self._extent(_KEY, mention)
            for theirs in set().union(*(holding[word] for word in extent)):
                overlap = _dice(extent, extents[theirs])
                if overlap >= 0.5 or (mention.head and mention.head == response[theirs].head):
                    weights[ours, theirs] = overlap
        return _best_matches(weights, key, response)

    def _by_dependency(self, key: Mentions, response: Mentions) -> dict[int, int]:
        starts = [segment.start for segment in self.documents[_KEY].segments]
        by_sentence: dict[int, tuple[dict[int, set[tuple[str, str]]], ...]]
        by_sentence = defaultdict(lambda: ({}, {}))
        for side, mentions in enumerate((key, response)):
            for place, mention in mentions.items():
                if is_zero(mention):
                    sentence = bisect_right(starts, self._zeros[side].head(mention)[0])
                    by_sentence[sentence][side][place] = self._zeros[side].dependencies(mention)
        weights = {
            (ours, theirs): _RELATION_WEIGHT * _dice(wanted, given)
            + _dice({parent for parent, _ in wanted}, {parent for parent, _ in given})
            for key_zeros, response_zeros in by_sentence.values()
            for ours, wanted in key_zeros.items()
            for theirs, given in response_zeros.items()
        }
        return _best_matches(weights, key, response)

    def _by_overlap(self, key: Mentions, response: Mentions) -> dict[int, int]:
        by_head = self._settings.match == "head"
        extents = {place: self._extent(_RESPONSE, mention) for place, mention in response.items()}
        heads = {place: {self._head(_RESPONSE, m)} for place, m in response.items() if by_head}
        holding = _holders(heads if by_head else extents)
        weights = {}
        for ours, mention in key.items():
            extent = self._extent(_KEY, mention)
            for theirs in set.intersection(*(holding[word] for word in self._core(mention))):
                if by_head or extents[theirs] <= extent:
                    weights[ours, theirs] = len(extent & extents[theirs]) / max(len(extent), 1)
        return _best_matches(weights, key, response)

    def _core(self, mention: MentionRecord) -> list[Word]:
        """The words of a key mention that its match must have."""
        minimal = self.words.within(mention.minimal) if self._settings.match == "min" else []
        return minimal or [self._head(_KEY, mention)]

    def _extent(self, side: int, mention: MentionRecord) -> set[Word]:
        return {*self.words.within(mention.spans), *self._zeros[side].within(mention)}

    def _head(self, side: int, mention: MentionRecord) -> Word:
        if is_zero(mention):
            return self._zeros[side].head(mention)
        span = mention.head or self._key_heads.get(mention.spans)
        if words := self.words.within([span] if span else mention.minimal):
            return words[0]
        if root := self.words.root(mention.spans):
            return root
        key, (start, end) = self.documents[_KEY], mention.spans[0]
        raise InputError(
            f"{self._locate(key, start)}: the {('key', 'response')[side]} marks no head in "
            f"{key.text[start:end]!r} and the key has no syntax; match exactly, or add heads"
        )

    @cached_property
    def _key_heads(self) -> dict[tuple[Span, ...], Span | None]:
        return {m.spans: m.head for m in self.documents[_KEY].mention_records if not is_zero(m)}


def _best_matches(weights: _Weights, key: Mentions, response: Mentions) -> dict[int, int]:
    """Map response places to key places for the most weight. Ties go to earlier mentions."""
    pairs = [pair for pair, weight in weights.items() if weight > 0]
    if not pairs:
        return {}
    ours, theirs = zip(*pairs, strict=True)
    rows, columns = _ranks(ours, key), _ranks(theirs, response)
    bonus = _EARLIER_BONUS * (1 - (rows + columns) / (2 * len(pairs)))
    chosen = best_assignment(rows, columns, np.array([weights[pair] for pair in pairs]) + bonus)
    return {theirs[index]: ours[index] for index in chosen}


def _dice(first: Set[Hashable], second: Set[Hashable]) -> float:
    """The overlap of two sets, from 0 to 1."""
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _holders(words: Mapping[int, set[Word]]) -> dict[Word, set[int]]:
    holders = defaultdict(set)
    for place, held in words.items():
        for word in held:
            holders[word].add(place)
    return holders


def _ranks(places: Sequence[int], mentions: Mentions) -> Ints:
    """The rank of each place, by where its mention starts and then by where it ends."""
    ordered = sorted(set(places), key=lambda place: mentions[place].spans)
    ranks = {place: rank for rank, place in enumerate(ordered)}
    return np.array([ranks[place] for place in places])


def _equal(key: Mentions, response: Mentions) -> dict[int, int]:
    return {place: place for place in response if place in key}
