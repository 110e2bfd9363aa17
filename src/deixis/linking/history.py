"""The mentions seen so far, and the bounded choice of those that a new one is compared with."""

from collections import defaultdict, deque

import numpy as np

from deixis.runtime.interface import COLUMNS, VECTOR, Column, Floats, Ints

_RECENT = 256
_RECALLED_PER_WORD = 2


class History:
    """Mentions by their number in the text, with an index of their head and last words."""

    def __init__(self) -> None:
        self._vectors: list[Floats] = []
        self._facts: list[Ints] = []
        self._by_word: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=_RECALLED_PER_WORD))

    def __len__(self) -> int:
        return len(self._facts)

    def recall(self, facts: Ints) -> tuple[list[int], Floats, Ints]:
        """The recent mentions and older ones that share a word with a new one, with their data."""
        recent = range(max(0, len(self) - _RECENT), len(self))
        recalled = (row for pair in _words(facts) for w in pair for row in self._by_word.get(w, ()))
        rows = sorted({*recent, *recalled})
        return (
            rows,
            np.array([self._vectors[row] for row in rows], np.float32).reshape(-1, VECTOR),
            np.array([self._facts[row] for row in rows], np.int64).reshape(-1, COLUMNS),
        )

    def extend(self, vectors: Floats, facts: Ints) -> None:
        """Add the next mentions."""
        for row, pair in enumerate(_words(facts), len(self)):
            for word in pair:
                self._by_word[word].append(row)
        self._vectors += list(vectors)
        self._facts += list(facts)


def _words(facts: Ints) -> list[set[int]]:
    columns = facts[:, [Column.PRONOUN, Column.HEAD_WORD, Column.LAST_WORD]].tolist()
    return [set() if pronoun else {head, last} for pronoun, head, last in columns]
