"""Error analysis: what a response got wrong, and on which kinds of mention."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, get_args

from deixis.core import MentionKind
from deixis.metrics.agreement import Agreement, measure_agreement
from deixis.metrics.annotation import Annotation
from deixis.metrics.comparison import UNMATCHED, Comparison
from deixis.metrics.results import Score

# Each band of distance to the nearest earlier mention, with its least number of words.
_BANDS = {"0-9": 0, "10-29": 10, "30-99": 30, "100-299": 100, "300+": 300}
_OTHER_DOCUMENT = "other document"


@dataclass(frozen=True)
class Excerpt:
    """A mention, with offsets into the key's text. `document` is an id, or an index from 0."""

    document: str | int
    start: int
    end: int
    text: str
    kind: MentionKind


@dataclass(frozen=True)
class NearMiss:
    """A key mention that the response has with other boundaries."""

    key: Excerpt
    response: Excerpt


@dataclass(frozen=True)
class Tally(Score):
    """A score on part of the data, with the number of cases that each side has there."""

    in_key: int
    in_response: int


@dataclass(frozen=True, repr=False)
class Analysis:
    """The errors of a response.

    Attributes:
        missed: Key mentions that have neither a match nor a near miss.
        spurious: Response mentions that have neither.
        split: Each key entity that the response breaks up, as the groups that it makes.
        merged: Each response entity that joins key entities, as its group from each.
        mentions_by_kind: Mention identification.
        links_by_kind: Whether a mention that has an antecedent is put with one of them. The
            counts add up to those of MUC.
        links_by_distance: The same, by the words from the start of the nearest antecedent.
    """

    missed: tuple[Excerpt, ...]
    spurious: tuple[Excerpt, ...]
    near_misses: tuple[NearMiss, ...]
    split: tuple[tuple[tuple[Excerpt, ...], ...], ...]
    merged: tuple[tuple[tuple[Excerpt, ...], ...], ...]
    mentions_by_kind: dict[str, Tally]
    links_by_kind: dict[str, Tally]
    links_by_distance: dict[str, Tally]
    agreement: Agreement
    signature: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        lists = ("missed", "spurious", "near_misses", "split", "merged")
        return f"<Analysis: {', '.join(f'{len(getattr(self, name))} {name}' for name in lists)}>"


def analyse_comparison(comparison: Comparison) -> Analysis:
    """Sort the differences between a key and a response."""
    key = _Side(comparison, comparison.key, comparison.response)
    response = _Side(comparison, comparison.response, comparison.key, key.excerpts)
    unmatched = (side.unmatched.by_place() for side in (key, response))
    near: dict[int, int] = {}
    for matcher, ours, theirs in zip(comparison.matchers, *unmatched, strict=True):
        near |= matcher.near_misses(ours, theirs)
    missed, spurious = key.unmatched_excerpts(), response.unmatched_excerpts()
    partners = {ours: theirs for theirs, ours in near.items()}
    near_misses = tuple(
        NearMiss(missed.pop(place), spurious.pop(partners[place]))
        for place in list(missed)
        if place in partners
    )
    kinds, bands = get_args(MentionKind), [*_BANDS, _OTHER_DOCUMENT]
    return Analysis(
        tuple(missed.values()),
        tuple(spurious.values()),
        near_misses,
        key.scattered(),
        response.scattered(),
        _tallies(kinds, key.mentions, response.mentions),
        _tallies(kinds, key.links_by_kind, response.links_by_kind),
        _tallies(bands, key.links_by_distance, response.links_by_distance),
        measure_agreement(comparison),
        comparison.settings.signature,
    )


# Each case as its group, and whether the other side has it too.
_Cases = list[tuple[str, bool]]


class _Side:
    """The mentions of one annotation, seen against the other."""

    def __init__(
        self,
        comparison: Comparison,
        side: Annotation,
        other: Annotation,
        key_excerpts: Sequence[Excerpt] = (),
    ) -> None:
        counterparts = comparison.counterparts(side, other)
        self.unmatched = side.select(counterparts == UNMATCHED)
        self._side, self._matchers = side, comparison.matchers
        self._documents: list[int] = side.document.tolist()
        self.excerpts = [
            # A match takes the key's kind, so that precision and recall count it in one group.
            self._excerpt(index, key_excerpts[match].kind if key_excerpts and match >= 0 else None)
            for index, match in enumerate(counterparts)
        ]
        self._other_entity = [None if match < 0 else other.entity[match] for match in counterparts]
        self._order = sorted(
            range(len(side)),
            key=lambda i: (self._documents[i], self.excerpts[i].start, -self.excerpts[i].end),
        )
        self.mentions: _Cases = []
        self.links_by_kind: _Cases = []
        self.links_by_distance: _Cases = []
        self._groups: dict[int, dict[int, list[Excerpt]]] = defaultdict(dict)
        self._read_in_order()

    def unmatched_excerpts(self) -> dict[int, Excerpt]:
        """The mentions without a match, by place, in text order."""
        places = self._side.place.tolist()
        return {places[i]: self.excerpts[i] for i in self._order if self._other_entity[i] is None}

    def scattered(self) -> tuple[tuple[tuple[Excerpt, ...], ...], ...]:
        """The entities whose mentions the other side puts in several."""
        entities = (groups.values() for groups in self._groups.values() if len(groups) > 1)
        return tuple(tuple(map(tuple, groups)) for groups in entities)

    def _read_in_order(self) -> None:
        latest: dict[int, int] = {}
        for index in self._order:
            excerpt, entity = self.excerpts[index], self._side.entity[index]
            other = self._other_entity[index]
            self.mentions.append((excerpt.kind, other is not None))
            if entity in latest:
                linked = other in self._groups[entity]
                self.links_by_kind.append((excerpt.kind, linked))
                self.links_by_distance.append((self._band(latest[entity], index), linked))
            latest[entity] = index
            if other is not None:
                self._groups[entity].setdefault(other, []).append(excerpt)

    def _band(self, antecedent: int, anaphor: int) -> str:
        if self._documents[antecedent] != self._documents[anaphor]:
            return _OTHER_DOCUMENT
        position = self._matchers[self._documents[anaphor]].words.position
        distance = position(self.excerpts[anaphor].start) - position(
            self.excerpts[antecedent].start
        )
        return list(_BANDS)[bisect_right(list(_BANDS.values()), distance) - 1]

    def _excerpt(self, index: int, kind: MentionKind | None) -> Excerpt:
        mention, words = self._side.mentions[index], self._matchers[self._documents[index]].words
        return Excerpt(
            words.document.id or self._documents[index],
            mention.spans[0][0],
            mention.spans[-1][1],
            " … ".join(words.document.text[start:end] for start, end in mention.spans),
            kind or words.kind(mention),
        )


def _tallies(groups: Iterable[str], key: _Cases, response: _Cases) -> dict[str, Tally]:
    ours, theirs = Counter(key), Counter(response)
    tallies = {}
    for group in groups:
        found, right = ours[group, True], theirs[group, True]
        wanted, given = found + ours[group, False], right + theirs[group, False]
        if wanted or given:
            score = Score.from_counts(found, wanted, right, given)
            tallies[group] = Tally(score.precision, score.recall, score.f1, wanted, given)
    return tallies
