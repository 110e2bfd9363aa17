"""The mentions seen so far, and the bounded choice of those that a new one is compared with."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from deixis.runtime.interface import COLUMNS, VECTOR, Column, Floats, Ints

_RECENT = 256
_RECALLED_PER_WORD = 2
_FREQUENT = 24
_ROW = np.dtype([("vector", "<f4", VECTOR), ("facts", "<i8", COLUMNS)])


class History(Struct):
    """Mentions by their number in the text. Only those that can still be recalled are kept.

    Attributes:
        rows: The vector and the facts of each, as bytes.
        by_word: The latest mentions with each head or last word.
        frequent: The latest mention, other than a pronoun, of each of the commonest entities.
        sizes: How often each entity has been mentioned, other than by a pronoun.
    """

    size: int = 0
    rows: dict[int, bytes] = {}
    by_word: dict[int, list[int]] = {}
    frequent: dict[int, int] = {}
    sizes: dict[int, int] = {}
    next_sweep: int = 4 * _RECENT

    def recall(self, facts: Ints) -> tuple[list[int], Floats, Ints]:
        """The mentions that are recent, of a frequent entity, or share a word with a new one."""
        recalled = (row for pair in _words(facts) for w in pair for row in self.by_word.get(w, ()))
        rows = sorted({*self._always(), *recalled}) if self.size else []
        data = np.frombuffer(b"".join([self.rows[row] for row in rows]), _ROW)
        return rows, data["vector"].copy(), data["facts"]

    def extend(self, vectors: Floats, facts: Ints, entities: Sequence[int]) -> None:
        """Add the next mentions."""
        data = np.empty(len(facts), _ROW)
        data["vector"], data["facts"] = vectors, facts
        packed = data.view(f"V{_ROW.itemsize}").tolist()
        for row, (pair, entity) in enumerate(zip(_words(facts), entities, strict=True), self.size):
            self.rows[row] = packed[row - self.size]
            for word in pair:
                self.by_word[word] = [*self.by_word.get(word, ()), row][-_RECALLED_PER_WORD:]
            if pair:
                self.frequent[entity], self.sizes[entity] = row, self.sizes.get(entity, 0) + 1
        self.size += len(facts)
        ranked = sorted(self.frequent, key=lambda entity: (self.sizes[entity], entity))
        self.frequent = {entity: self.frequent[entity] for entity in ranked[-_FREQUENT:]}
        if len(self.rows) > self.next_sweep:
            kept = {*self._always(), *(row for rows in self.by_word.values() for row in rows)}
            self.rows = {row: self.rows[row] for row in kept}
            self.next_sweep = 2 * (len(kept) + len(self.by_word))

    def _always(self) -> list[int]:
        return [*range(max(0, self.size - _RECENT), self.size), *self.frequent.values()]


def _words(facts: Ints) -> list[set[int]]:
    columns = facts[:, [Column.PRONOUN, Column.HEAD_WORD, Column.LAST_WORD]].tolist()
    return [set() if pronoun else {head, last} for pronoun, head, last in columns]
