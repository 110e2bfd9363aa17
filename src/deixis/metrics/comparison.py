"""A key and a response with their mentions matched: what scores and error analysis start from."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Unpack

import numpy as np
from scipy.sparse import csr_array

from deixis.core import DeixisWarning, Document, InputError
from deixis.metrics.annotation import Annotation
from deixis.metrics.assignment import Ints
from deixis.metrics.matching import Matcher
from deixis.metrics.measures import MEASURES, Overlap, Table, mentions
from deixis.metrics.pairing import Locate, locate_by_id, on_key_text, pair_documents
from deixis.metrics.plurals import Plurals
from deixis.metrics.results import Scores
from deixis.metrics.settings import Options, Settings
from deixis.metrics.words import is_zero

UNMATCHED = -1
# Corpora that do not label singletons still have a few by accident.
_STRAY_SINGLETONS = 0.02
_MANY_SINGLETONS = 10


class Comparison:
    """The scored mentions of a key and a response. Those that match have the same place."""

    def __init__(
        self,
        key: Iterable[Document],
        response: Iterable[Document],
        settings: Settings,
        locate: Locate = locate_by_id,
    ) -> None:
        self.settings, self._locate = settings, locate
        # Only the CoNLL scorer does not compare words, and its own test cases depend on that.
        lenient = settings.reference == "conll"
        self.matchers = [
            Matcher(gold, on_key_text(gold, found, locate, lenient), settings, locate)
            for gold, found in pair_documents(tuple(key), tuple(response), locate)
        ]
        places: tuple[list[int], list[int]] = [], []
        fresh = count()
        for matcher in self.matchers:
            numbers: dict[Hashable, int] = {}
            for side, found in enumerate(places):
                found.extend(matcher.places(side, numbers, fresh))
        self._places = next(fresh)
        self.key, self.response = self._scored(0, places[0]), self._scored(1, places[1])
        if settings.match != "exact" or settings.zeros == "dependency":
            self._match_inexactly()

    def scores(self) -> Scores:
        """Compute every metric."""
        self._warn_of_low_scores()
        overlaps = dict.fromkeys(MEASURES.values(), self.overlap)
        if self.settings.split_antecedents and (self.key.members or self.response.members):
            plurals = Plurals(self.overlap, self.key.plurals, self.response.plurals)
            overlaps |= {m: plurals.overlap_for(m) for m in overlaps if m is not mentions}
        counts = [measure(overlap) for measure, overlap in overlaps.items()]
        return Scores(np.stack(counts, axis=1), self.settings)

    @cached_property
    def overlap(self) -> Overlap:
        key, response = self.key, self.response
        in_response, in_key = self.counterparts(key, response), self.counterparts(response, key)
        found, right = in_response != UNMATCHED, in_key != UNMATCHED
        recall = Table.of_mentions(key.entity[found], response.entity[in_response[found]])
        precision = mutual = recall
        if any(side.repeats(across_entities=True).any() for side in (key, response)):
            precision = Table.of_mentions(key.entity[in_key[right]], response.entity[right])
            cells = (self._incidence(key).T @ self._incidence(response)).tocoo()
            mutual = Table(cells.row, cells.col, cells.data, np.zeros(cells.nnz))
        units = 1 if self.settings.cross_document else len(self.matchers)
        sides = key.sizes, key.units, response.sizes, response.units
        return Overlap(units, *sides, recall, precision, mutual)

    def counterparts(self, side: Annotation, other: Annotation) -> Ints:
        """For each mention of one side, the index of its match in the other, or `UNMATCHED`."""
        # Of two copies of a mention, CorefUD finds the one in the later entity.
        last_entity = np.full(self._places, UNMATCHED)
        np.maximum.at(last_entity, other.place, other.entity)
        last = np.flatnonzero(other.entity == last_entity[other.place])
        index = np.full(self._places, UNMATCHED)
        index[other.place[last]] = last
        return np.asarray(index[side.place])

    def _scored(self, side: int, places: list[int]) -> Annotation:
        settings, name = self.settings, ("key", "response")[side]
        documents = [matcher.documents[side] for matcher in self.matchers]
        found = Annotation.build(documents, places, settings.cross_document)
        if settings.cross_document and len(documents) > 1 and len(found):
            _require_identities(documents, name)
        if settings.zeros == "drop":
            found = found.select(~np.fromiter(map(is_zero, found.mentions), np.bool_))
        self._warn_of_repeats(found, name)
        found = found.select(~found.repeats(across_entities=settings.reference == "conll"))
        if not settings.singletons:
            found = found.select(found.in_chains())
        found = found.renumbered()
        return found.with_plurals_merged() if settings.split_antecedents else found

    def _match_inexactly(self) -> None:
        matches: dict[int, int] = {}
        documents = zip(self.key.by_place(), self.response.by_place(), strict=True)
        for matcher, (key, response) in zip(self.matchers, documents, strict=True):
            matches |= matcher.match(key, response)
        # A mention without a match moves to a place that no key mention has.
        moved = [matches.get(place, self._places + place) for place in self.response.place.tolist()]
        self.response = replace(self.response, place=np.array(moved, np.int64))
        self._places *= 2

    def _incidence(self, side: Annotation) -> csr_array:
        shape = self._places, len(side.sizes)
        return csr_array((np.ones(len(side)), (side.place, side.entity)), shape=shape)

    def _warn_of_repeats(self, side: Annotation, name: str) -> None:
        repeated = side.select(side.repeats(across_entities=True))
        if not len(repeated):
            return
        document, (start, end) = side.documents[repeated.document[0]], repeated.mentions[0].spans[0]
        rule = "once" if self.settings.reference == "conll" else "once in each of its entities"
        _warn(
            f"{self._locate(document, start)}: the {name} repeats the mention "
            f"{document.text[start:end]!r} ({len(repeated)} in all); a mention counts {rule}"
        )

    def _warn_of_low_scores(self) -> None:
        what = "mentions" if self.settings.singletons else "chains, and singletons are dropped"
        if not len(self.key) or not len(self.response):
            _warn(f"every score is 0: the {'response' if len(self.key) else 'key'} has no {what}")
        elif not len(self.overlap.recall.rows):
            _warn("every score is 0: no response mention matches a key mention")
        elif (self.key.sizes == 1).mean() < _STRAY_SINGLETONS:
            ours, theirs = (int((side.sizes == 1).sum()) for side in (self.key, self.response))
            if theirs > _MANY_SINGLETONS * (ours + 1):
                _warn(
                    f"the response has {theirs} singletons and the key {ours}; "
                    "if the key does not label them, score without singletons"
                )


def score_documents(
    key: Iterable[Document], response: Iterable[Document], **options: Unpack[Options]
) -> Scores:
    """Score a response against a key. The options are the fields of `Settings`."""
    return Comparison(key, response, Settings.from_options(options)).scores()


def _require_identities(documents: list[Document], name: str) -> None:
    if not any(entity.identity for document in documents for entity in document.entity_records):
        raise InputError(
            f"no entity of the {name} has an identity, so none can cross documents; "
            "add identities, or put all the mentions in one document"
        )


def _warn(message: str) -> None:
    warnings.warn(message, DeixisWarning, stacklevel=3)
