"""The incremental linker: each new mention meets a bounded set of earlier ones, once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deixis.linking.calibration import Calibration, calibrate
from deixis.linking.history import History
from deixis.linking.reading import Reading
from deixis.linking.speakers import Speakers
from deixis.runtime.interface import Backend, Column

_NEGLIGIBLE = 0.005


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


class Linker:
    """Assigns mentions to entities in text order, and never revises a decision."""

    def __init__(
        self, backend: Backend, scheme: int, calibration: Calibration, threshold: float
    ) -> None:
        self._backend, self._scheme = backend, scheme
        self._calibration, self._threshold = calibration, threshold
        self._history, self._speakers = History(), Speakers()
        self._likelihoods: list[float] = []
        self._entities: list[int] = []
        # How far a link to each mention can be trusted: a pronoun passes its own doubt on.
        self._trust: list[float] = []

    def add(self, readings: Sequence[Reading]) -> list[Decision]:
        """Link the mentions of the next windows."""
        likelihoods = [found.probability for reading in readings for found in reading.candidates]
        if not likelihoods:
            return []
        states = np.concatenate([reading.states for reading in readings])
        facts = np.concatenate([reading.facts for reading in readings])
        new = range(len(self._history), len(self._history) + len(facts))
        facts[:, Column.ORDER] = new
        recalled, memory, old_facts = self._history.recall(facts)
        ranked = self._backend.rank(memory, states, np.vstack([old_facts, facts]), self._scheme)
        self._history.extend(ranked.vectors, facts)
        self._likelihoods += likelihoods

        rows = [*recalled, *new]
        # A link is only as likely as both of its ends are mentions.
        doubt = np.log([self._likelihoods[row] for row in rows])
        logits = ranked.scores + doubt[ranked.candidates] + doubt[len(recalled) :, None]
        weights = np.exp(logits.clip(-50, 50))
        weights /= 1 + weights.sum(1, keepdims=True)
        return list(
            map(
                self._decide,
                facts.tolist(),
                np.array(rows)[ranked.candidates].tolist(),
                weights.tolist(),
                (ranked.members > 0).tolist(),
                map(tuple, ranked.types.tolist()),
            )
        )

    def _decide(
        self,
        facts: list[int],
        candidates: list[int],
        weights: list[float],
        parts: list[bool],
        types: tuple[float, ...],
    ) -> Decision:
        """Join the entity whose mentions together are likeliest, or start a new one."""
        own = len(self._entities)
        likelihood, is_pronoun = self._likelihoods[own], facts[Column.PRONOUN]
        choices: dict[int | None, float] = {None: max(1 - sum(weights), _NEGLIGIBLE**2)}
        trusted: dict[int, float] = {}
        for row, weight in zip(candidates, weights, strict=True):
            if weight > _NEGLIGIBLE:
                entity = self._entities[row]
                choices[entity] = choices.get(entity, 0.0) + weight
                trusted[entity] = trusted.get(entity, 0.0) + weight * self._trust[row]
        revised = self._speakers.revise(facts, choices)
        best = max(revised, key=revised.__getitem__)
        if best is not None:
            trust = revised[best] * (trusted[best] / choices[best] if best in trusted else 1.0)
            line = self._calibration.get("pronoun" if is_pronoun else "linked")
            score = calibrate(trust * likelihood, line)
            if score >= self._threshold:
                self._record(best, trust if is_pronoun else 1.0)
                return Decision(own, best, score, types, ())
        members = {self._entities[row] for row, part in zip(candidates, parts, strict=True) if part}
        self._record(own, 1.0)
        score = calibrate(revised.get(None, 0.0) * likelihood, self._calibration.get("first"))
        return Decision(own, own, score, types, tuple(sorted(members)) if len(members) > 1 else ())

    def _record(self, entity: int, trust: float) -> None:
        self._entities.append(entity)
        self._trust.append(trust)
        self._speakers.note(entity)
