"""One side of a comparison: the mentions of all its documents, as flat arrays."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, pairwise
from operator import attrgetter
from typing import Self

import numpy as np
from numpy.typing import NDArray

from deixis.core import Document, MentionRecord
from deixis.metrics.assignment import Floats, Ints
from deixis.metrics.plurals import Members


@dataclass(frozen=True, eq=False)
class Annotation:
    """The mentions that are scored. Each array has one item for each, in order of document.

    Attributes:
        pooled: Whether entities run across documents.
        members: The members of each plural entity.
        document: The index of the mention's document.
        record: Its index in that document's `mention_records`.
        entity: A number for its entity, unique in the corpus.
        place: A number that it shares with the mentions it matches, on either side.
    """

    documents: Sequence[Document]
    pooled: bool
    members: dict[int, list[int]]
    document: Ints
    record: Ints
    entity: Ints
    place: Ints

    @classmethod
    def build(cls, documents: Sequence[Document], places: Sequence[int], pooled: bool) -> Self:
        """Number the entities of documents, given the place of each of their mentions."""
        entities: list[int] = []
        members: dict[int, list[int]] = defaultdict(list)
        by_identity: dict[Hashable, int] = {}
        fresh = count()
        for document in documents:
            records = document.entity_records
            numbers = dict(zip(map(attrgetter("id"), records), fresh, strict=False))
            for entity in filter(attrgetter("identity"), records if pooled else ()):
                numbers[entity.id] = by_identity.setdefault(entity.identity, numbers[entity.id])
            for entity in filter(attrgetter("members"), records):
                members[numbers[entity.id]] += [numbers[member] for member in entity.members]
            entities += [numbers[mention.entity] for mention in document.mention_records]
        sizes = [len(document.mention_records) for document in documents]
        return cls(
            documents,
            pooled,
            dict(members),
            np.repeat(np.arange(len(documents)), sizes),
            np.concatenate([np.arange(size) for size in sizes]),
            np.fromiter(entities, np.int64, len(entities)),
            np.fromiter(places, np.int64, len(places)),
        )

    def __len__(self) -> int:
        return len(self.entity)

    def select(self, kept: NDArray[np.bool_]) -> Self:
        """Keep some of the mentions."""
        if kept.all():
            return self
        arrays = ("document", "record", "entity", "place")
        return replace(self, **{name: getattr(self, name)[kept] for name in arrays})

    @cached_property
    def mentions(self) -> list[MentionRecord]:
        indices = zip(self.document.tolist(), self.record.tolist(), strict=True)
        return [self.documents[document].mention_records[record] for document, record in indices]

    def by_place(self) -> Iterator[dict[int, MentionRecord]]:
        """For each document, its mentions by their place."""
        bounds = np.searchsorted(self.document, np.arange(len(self.documents) + 1))
        for start, end in pairwise(bounds):
            yield dict(zip(self.place[start:end].tolist(), self.mentions[start:end], strict=True))

    def repeats(self, across_entities: bool) -> NDArray[np.bool_]:
        """Mark later copies of a mention: those in the same entity, or also those in any other."""
        repeated = np.zeros(len(self), np.bool_)
        copies = np.flatnonzero(np.bincount(self.place)[self.place] > 1)
        copies = copies[np.lexsort((self.entity[copies], self.place[copies]))]
        same_entity = np.diff(self.entity[copies]) == 0
        repeated[copies[1:]] = (np.diff(self.place[copies]) == 0) & (across_entities | same_entity)
        return repeated

    def in_chains(self) -> NDArray[np.bool_]:
        """Mark the mentions that are not alone in their entity."""
        return np.bincount(self.entity)[self.entity] > 1

    def renumbered(self) -> Self:
        """Number from 0 the entities that have mentions, and reduce members to such entities."""
        present = np.bincount(self.entity) > 0
        members = {}
        if self.members:
            numbers = dict(zip(np.flatnonzero(present).tolist(), count(), strict=False))
            members = {
                numbers[plural]: leaves
                for plural in self.members
                if plural in numbers
                and (leaves := [numbers[e] for e in self._leaves(plural) if e in numbers])
            }
        return replace(self, entity=(np.cumsum(present) - 1)[self.entity], members=members)

    def with_plurals_merged(self) -> Self:
        """Make one entity of plurals that have the same members."""
        merged = np.arange(self.entity.max(initial=0) + 1)
        first: dict[frozenset[int], int] = {}
        for plural, members in self.plurals.items():
            merged[plural] = first.setdefault(members, plural)
        return replace(self, entity=merged[self.entity]).renumbered()

    @property
    def plurals(self) -> Members:
        return {plural: frozenset(members) for plural, members in self.members.items()}

    @cached_property
    def sizes(self) -> Floats:
        """The number of mentions in each entity."""
        return np.bincount(self.entity).astype(np.float64)

    @cached_property
    def units(self) -> Ints:
        """The document of each entity, or 0 if documents are pooled."""
        units = np.zeros(len(self.sizes), np.int64)
        units[self.entity] = 0 if self.pooled else self.document
        return units

    def _leaves(self, plural: int) -> list[int]:
        """The members of a plural, with those that are plurals replaced by their own."""
        seen, waiting = {plural}, [plural]
        while waiting:
            new = set(self.members.get(waiting.pop(), ())) - seen
            seen |= new
            waiting += new
        return sorted(seen - self.members.keys())
