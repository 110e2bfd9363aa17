"""The incremental linker: each new mention meets a bounded set of earlier ones, once."""

from collections import defaultdict, deque
from typing import NamedTuple

import numpy as np

from deixis.runtime.interface import COLUMNS, VECTOR, Backend, Column, Floats, Ints

_RECENT = 256
_RECALLED_PER_WORD = 2
_NEGLIGIBLE = 0.005


class Decision(NamedTuple):
    """What became of a mention. An entity is known by the number of its first mention.

    Attributes:
        probability: That the mention belongs to this entity, before calibration.
        types: Log-probabilities of the entity types, from this mention alone.
        members: The entities that make up the new plural entity that this mention starts.
    """

    entity: int
    probability: float
    types: Floats
    members: tuple[int, ...]


class Linker:
    """Assigns mentions to entities in text order, and never revises a decision."""

    def __init__(self, backend: Backend, scheme: int, threshold: float = 0.0) -> None:
        self._backend, self._scheme, self._threshold = backend, scheme, threshold
        self._vectors: list[Floats] = []
        self._facts: list[Ints] = []
        self._log_probabilities: list[float] = []
        self._entities: list[int] = []
        self._by_word: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=_RECALLED_PER_WORD))

    def add(self, states: Floats, facts: Ints, probabilities: list[float]) -> list[Decision]:
        """Link the next mentions, given their states, facts and probabilities of being mentions."""
        if not probabilities:
            return []
        new = range(len(self._entities), len(self._entities) + len(facts))
        facts[:, Column.ORDER] = new
        words = facts[:, [Column.HEAD_WORD, Column.LAST_WORD]].tolist()
        pool = self._pool(words)
        ranked = self._backend.rank(
            np.array([self._vectors[row] for row in pool], np.float32).reshape(-1, VECTOR),
            states,
            np.vstack(
                [np.array([self._facts[r] for r in pool], np.int64).reshape(-1, COLUMNS), facts]
            ),
            self._scheme,
        )
        self._vectors += list(ranked.vectors)
        self._facts += list(facts)
        self._log_probabilities += np.log(probabilities).tolist()
        for row, pair, pronoun in zip(new, words, facts[:, Column.PRONOUN].tolist(), strict=True):
            for word in () if pronoun else set(pair):
                self._by_word[word].append(row)

        rows = np.array([*pool, *new])
        doubt = np.array([self._log_probabilities[row] for row in rows])
        # A link is only as likely as both of its ends are mentions.
        logits = ranked.scores + doubt[ranked.candidates] + doubt[len(pool) :, None]
        weights = np.exp(logits.clip(-50, 50))
        weights /= 1 + weights.sum(1, keepdims=True)
        candidates = rows[ranked.candidates].tolist()
        parts = (ranked.members > 0).tolist()
        return list(map(self._decide, candidates, weights.tolist(), parts, ranked.types))

    def _pool(self, words: list[list[int]]) -> list[int]:
        """The recent mentions, and older ones that share a word with a new one."""
        recent = range(max(0, len(self._entities) - _RECENT), len(self._entities))
        recalled = (row for pair in words for word in pair for row in self._by_word.get(word, ()))
        return sorted({*recent, *recalled})

    def _decide(
        self, candidates: list[int], weights: list[float], parts: list[bool], types: Floats
    ) -> Decision:
        """Join the entity whose mentions together are likeliest, or start a new one."""
        mass: dict[int, float] = {}
        for row, weight in zip(candidates, weights, strict=True):
            if weight > _NEGLIGIBLE:
                entity = self._entities[row]
                mass[entity] = mass.get(entity, 0.0) + weight
        entity, probability = len(self._entities), 1 - sum(weights)
        members: set[int] = set()
        best = max(mass, key=mass.__getitem__, default=None)
        if best is not None and mass[best] > max(probability, self._threshold):
            entity, probability = best, mass[best]
        elif any(parts):
            members = {self._entities[r] for r, part in zip(candidates, parts, strict=True) if part}
        self._entities.append(entity)
        return Decision(entity, probability, types, tuple(sorted(members)) * (len(members) > 1))
