"""The default model: a small network over both words and the boxes. It needs no torch."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from deixis.core import InputError
from deixis.formats.pictures.visen import Triple
from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats, Ints
from deixis.vision.models import default_heads
from deixis.vision.prepositions.features import embed_words, fuller_geometry

# The corpus whose labels and habits to follow. "any" was taught by both corpora's own words.
STYLES = ("any", "flickr-words", "flickr-categories", "coco-words", "coco-categories")
_BATCH = 4096


class BundledModel:
    """Predicts prepositions for any English labels, or for none.

    Args:
        style: One of `STYLES`.
        balanced: Take all prepositions as equally likely beforehand, instead of mostly "in",
            "with" and "on".
        heads: A folder's heads, in place of the bundled ones.
    """

    def __init__(
        self, style: str = "any", *, balanced: bool = False, heads: Heads | None = None
    ) -> None:
        if style not in STYLES:
            raise InputError(f"there is no style {style!r}; choose from {', '.join(STYLES)}")
        self._heads, self._style = heads or default_heads(), STYLES.index(style)
        settings = self._heads.manifest.settings
        self.prepositions: Sequence[str] = settings["prepositions"].split(",")
        self._vocabulary = settings["labels"].split(",")
        counts = np.array(settings["preposition_counts"][style].split(","), float)
        self._prior = np.log(counts + 5) * balanced

    def probabilities(self, triples: Sequence[Triple]) -> Floats:
        """A row for each triple, whose own preposition is not read."""
        words, known, vectors = word_tables(triples, self._vocabulary)
        parts = []
        for start in range(0, len(triples), _BATCH):
            some = words[start : start + _BATCH]
            (logits,) = self._heads.run(
                "prepositions",
                known=known[some],
                vectors=vectors[some],
                geometry=fuller_geometry(triples[start : start + _BATCH]),
                style=np.full(len(some), self._style),
            )
            parts.append(softmax(logits - self._prior, 1))
        return np.concatenate(parts)


def word_tables(triples: Sequence[Triple], vocabulary: Sequence[str]) -> tuple[Ints, Ints, Floats]:
    """Each triple's two rows in a table of labels; each row's number in `vocabulary`; its vector.

    The numbers count from 1, and 0 is for any other label.
    """
    rows: dict[str, int] = {}
    words = [
        [
            rows.setdefault(label.lower().replace("_", " "), len(rows))
            for label in (t.trajector, t.landmark)
        ]
        for t in triples
    ]
    numbers = {word: number for number, word in enumerate(vocabulary, 1)}
    return (
        np.array(words),
        np.array([numbers.get(word, 0) for word in rows]),
        embed_words(list(rows)),
    )
