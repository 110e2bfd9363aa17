"""The incremental linker: each new mention meets a bounded set of earlier ones, once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from deixis.linking.calibration import calibrate
from deixis.linking.cast import Cast
from deixis.linking.choices import Choices, normalised
from deixis.linking.history import History
from deixis.linking.lexicon import FIRST_PERSON, HE, SECOND_PERSON, SHE
from deixis.linking.reading import Candidate, Reading
from deixis.linking.speakers import Speakers
from deixis.linking.turns import Turns
from deixis.runtime.interface import Backend, Column, Floats, Ints
from deixis.runtime.manifest import Manifest
from deixis.text.names import Gender, Name

_NEGLIGIBLE = 0.005
_GENDERS: dict[int, Gender] = {HE: "he", SHE: "she"}
# "Monday" is a name too, but not of one thing.
_UNNAMED_TYPES = ("time", "event")
_PRONOUN, _QUOTE, _SPEAKER = int(Column.PRONOUN), int(Column.QUOTE), int(Column.SPEAKER)


class Decision(NamedTuple):
    """What became of a mention. An entity is known by the number of its first mention.

    Attributes:
        score: The calibrated probability that the mention belongs to this entity.
        types: Log-probabilities of the entity types, from this mention alone.
        members: The entities that make up the new plural entity that this mention starts.
    """

    number: int
    entity: int
    score: float
    types: tuple[float, ...]
    members: tuple[int, ...]


class _Case(NamedTuple):
    """A new mention, with the model's weight on each earlier one and its parts if it is plural."""

    facts: list[int]
    candidates: list[int]
    weights: list[float]
    parts: list[bool]
    types: list[float]
    name: Name | None = None
    is_person: bool = False
    is_alias: bool = False


class Progress(Struct):
    """All that a linker has learnt of a text. The lists are by mention.

    Attributes:
        trust: How far a link to a mention can be trusted: a pronoun passes its own doubt on.
    """

    entities: list[int] = []
    likelihoods: list[float] = []
    trust: list[float] = []
    history: History = field(default_factory=History)
    cast: Cast = field(default_factory=Cast)
    speakers: Speakers = field(default_factory=Speakers)
    turns: Turns = field(default_factory=Turns)


class Linker:
    """Assigns mentions to entities in text order, and never revises a decision."""

    def __init__(self, backend: Backend, manifest: Manifest, scheme: int, threshold: float) -> None:
        self._backend, self._manifest = backend, manifest
        self._scheme, self._threshold = scheme, threshold
        self.progress = Progress()
        self._cases: dict[int, _Case] = {}

    def add(self, *documents: Sequence[Reading], known: Sequence[int] = ()) -> list[Decision]:
        """Link the next windows of a document, or all those of several short ones.

        Args:
            documents: The windows of each.
            known: The mentions' entities, where they were decided earlier.
        """
        for number, own in enumerate(documents):
            for reading in own:
                reading.facts[:, Column.DOCUMENT] = number
        progress, start = self.progress, len(self.progress.entities)
        readings = [reading for own in documents for reading in own if reading.candidates]
        ranked = self._rank(readings) if readings else None
        decisions, stop = [], start
        for index, own in enumerate(documents):
            if index:
                progress.cast, progress.speakers, progress.turns = Cast(), Speakers(), Turns()
            for reading in own:
                progress.turns.expect(reading.quotations, stop)
                stop += len(reading.candidates)
            numbers = range(len(progress.entities), stop)
            decisions += [self._decide(n, known[n - start] if known else None) for n in numbers]
        if ranked:
            progress.history.extend(*ranked, progress.entities[start:])
        return decisions

    def _rank(self, readings: Sequence[Reading]) -> tuple[Floats, Ints]:
        """Make a case for each new mention, and return their vectors and facts."""
        progress, found = self.progress, [c for reading in readings for c in reading.candidates]
        new = range(len(progress.entities), len(progress.entities) + len(found))
        facts = np.concatenate([reading.facts for reading in readings])
        facts[:, Column.ORDER] = new
        recalled, memory, old_facts = progress.history.recall(facts)
        states = np.concatenate([reading.states for reading in readings])
        ranked = self._backend.rank(memory, states, np.vstack([old_facts, facts]), self._scheme)
        progress.likelihoods += [candidate.probability for candidate in found]

        rows = [*recalled, *new]
        # A link is only as likely as both of its ends are mentions.
        doubt = np.log([progress.likelihoods[row] for row in rows])
        logits = ranked.scores + doubt[ranked.candidates] + doubt[len(recalled) :, None]
        weights = np.exp(logits.clip(-50, 50))
        weights /= 1 + weights.sum(1, keepdims=True)
        candidates = np.array(rows)[ranked.candidates]
        columns = (facts, candidates, weights, ranked.members > 0, ranked.types)
        names = map(self._indexed_name, found, ranked.types.argmax(1).tolist(), strict=True)
        cases = zip(new, *(column.tolist() for column in columns), names, strict=True)
        self._cases = {number: _Case(*fields, *name) for number, *fields, name in cases}
        return ranked.vectors, facts

    def _indexed_name(self, candidate: Candidate, type_index: int) -> tuple[object, ...]:
        """The last fields of a case, if the cast is to know the mention by its name."""
        if not candidate.naming:
            return ()
        (name, is_bare, is_alias), kind = candidate.naming, self._manifest.types[type_index]
        is_person = kind == "person" or bool(name.title)
        is_indexed = is_person or (is_bare and kind not in _UNNAMED_TYPES)
        return (name, is_person, is_alias) if is_indexed else ()

    def _decide(self, own: int, known: int | None) -> Decision:
        """Join the entity whose mentions together are likeliest, or start a new one."""
        progress, case = self.progress, self._cases[own]
        likelihood, pronoun = progress.likelihoods[own], case.facts[_PRONOUN]
        choices, trusted = self._weigh(case)
        revised = self._revise(own, case, choices)
        best = max(revised, key=revised.__getitem__) if known is None else known
        entity, trust, members = own, 1.0, set()
        if best is not None and best != own:
            trust = revised.get(best, 1.0) * (
                trusted[best] / choices[best] if best in trusted else 1.0
            )
            line = self._manifest.calibration.get("pronoun" if pronoun else "linked")
            score = calibrate(trust * likelihood, line)
            entity = best if score >= self._threshold or known is not None else own
        if entity == own:
            line = self._manifest.calibration.get("first")
            score = calibrate(revised.get(None, 0.0) * likelihood, line)
            parts = zip(case.candidates, case.parts, strict=True)
            members = {progress.entities[row] for row, is_part in parts if is_part}
        progress.entities.append(entity)
        progress.trust.append(trust if pronoun and entity != own else 1.0)
        self._note(own, case, entity)
        plural = tuple(sorted(members)) if len(members) > 1 else ()
        return Decision(own, entity, score, tuple(case.types), plural)

    def _weigh(self, case: _Case) -> tuple[Choices, dict[int, float]]:
        """Sum the weights by entity, as they are and as far as they can be trusted."""
        entities, trust = self.progress.entities, self.progress.trust
        choices: Choices = {None: max(1 - sum(case.weights), _NEGLIGIBLE**2)}
        trusted: dict[int, float] = {}
        for row, weight in zip(case.candidates, case.weights, strict=True):
            if weight > _NEGLIGIBLE and row < len(entities):
                entity = entities[row]
                choices[entity] = choices.get(entity, 0.0) + weight
                trusted[entity] = trusted.get(entity, 0.0) + weight * trust[row]
        return choices, trusted

    def _revise(self, own: int, case: _Case, choices: Choices) -> Choices:
        """Add what quotations, names and known speakers say to the model's view."""
        facts, turns = case.facts, self.progress.turns
        if facts[_QUOTE] > turns.number:
            turns.enter(facts[_QUOTE], self._guess)
        if own == turns.tag:
            choices = turns.revise_tag(choices)
        if self._is_in_turns(facts):
            choices = turns.revise(facts[_PRONOUN], facts[_QUOTE] > 0, choices)
        elif gender := _GENDERS.get(facts[_PRONOUN]):
            choices = self.progress.cast.revise_pronoun(gender, choices)
        choices = self._by_name(case, choices)
        return self.progress.speakers.revise(facts, choices) if facts[_SPEAKER] else choices

    def _note(self, own: int, case: _Case, entity: int) -> None:
        progress, facts, pronoun = self.progress, case.facts, case.facts[_PRONOUN]
        if own == progress.turns.tag:
            progress.turns.speaker = entity
        if self._is_in_turns(facts):
            progress.turns.note(pronoun, facts[_QUOTE] > 0, entity)
        elif gender := _GENDERS.get(pronoun):
            progress.cast.note_gender(gender, entity)
        elif case.name:
            progress.cast.note_name(case.name, case.is_person, entity)
        if facts[_SPEAKER]:
            progress.speakers.note(entity)

    def _guess(self, number: int) -> int | None:
        """The entity of a mention, from the mentions that are decided, even if it is not."""
        if number < len(self.progress.entities):
            return self.progress.entities[number]
        case = self._cases[number]
        choices = normalised(self._weigh(case)[0])
        if self._is_in_turns(case.facts):
            choices = self.progress.turns.revise(case.facts[_PRONOUN], False, choices)
        choices = self._by_name(case, choices)
        return max(choices, key=choices.__getitem__)

    def _by_name(self, case: _Case, choices: Choices) -> Choices:
        cast = self.progress.cast
        if not case.name or (case.is_alias and case.name not in cast.uses):
            return choices
        return cast.revise(case.name, case.is_person, choices)

    @staticmethod
    def _is_in_turns(facts: list[int]) -> bool:
        """Whether a mention is an "I" or a "you" that no known speaker accounts for."""
        is_personal = facts[_PRONOUN] in (FIRST_PERSON, SECOND_PERSON)
        return is_personal and bool(facts[_QUOTE] or not facts[_SPEAKER])
