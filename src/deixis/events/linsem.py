"""Linear semantic transfer (Nath et al. 2024): ridge maps between pairs of texts and of pictures.

In either modality a pair is `[pair, a, b, a * b]`. Both maps feed the frozen text scorer. The two
spaces differ in width here, so what is mapped to pictures is mapped back before it is scored: the
scorer then sees the part of the text that pictures can explain.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import numpy as np
from scipy.special import expit, logit

from deixis.core import ModelError
from deixis.events.vocabulary import unit
from deixis.runtime.interface import Floats

FILE = "linsem.npz"
MODELS = ("image-to-text", "text-to-image", "fused")
_ALPHA = 1.0
_SURE = 1e-4


def pair_representation(pair: Floats, a: Floats, b: Floats) -> Floats:
    """A row for each pair, from what is known of the two together and of each alone."""
    return np.hstack([pair, a, b, a * b], dtype=np.float32)


def ridge(inputs: Floats, targets: Floats) -> Floats:
    """The matrix that best maps inputs to targets, with no intercept."""
    gram = inputs.T.astype(float) @ inputs + _ALPHA * np.eye(inputs.shape[1])
    solution: Floats = np.linalg.solve(gram, inputs.T.astype(float) @ targets).astype(np.float32)
    return solution


def picture_pairs(embeddings: Floats, mean: Floats, axes: Floats) -> Floats:
    """Representations from the embeddings of each pair's two pictures side by side, and alone."""
    pair, a, b = unit((unit(embeddings) - mean) @ axes).swapaxes(0, 1)
    return pair_representation(pair, a, b)


def fused_inputs(chances: Floats, pictures: Floats) -> Floats:
    """The text scorer's answer, the pictures' cosine and their representation, and a constant."""
    cosine = np.split(pictures, 4, axis=1)[3].sum(axis=1)
    answer = logit(chances.clip(_SURE, 1 - _SURE))
    return np.column_stack([answer, cosine, pictures, np.ones_like(cosine)])


class LinSem(NamedTuple):
    """What is fitted for one image encoder.

    Attributes:
        mean: Of its embeddings.
        axes: Their principal components.
        centre: The mean of the texts' representations.
        spread: Their standard deviation. The maps work on standard scores.
        fused: The weights of a logistic regression over `fused_inputs`.
    """

    mean: Floats
    axes: Floats
    centre: Floats
    spread: Floats
    to_text: Floats
    to_image: Floats
    fused: Floats

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            with np.load(folder / FILE) as stored:
                return cls(*(stored[name].astype(np.float32) for name in cls._fields))
        except (OSError, ValueError, KeyError, BadZipFile) as error:
            raise ModelError(f"{folder / FILE}: missing or damaged; copy it again") from error

    def save(self, folder: Path) -> None:
        arrays = {name: array.astype(np.float16) for name, array in self._asdict().items()}
        np.savez_compressed(folder / FILE, **arrays)

    def chances(
        self, texts: Floats, embeddings: Floats, scorer: Callable[[Floats], Floats]
    ) -> dict[str, Floats]:
        """What each of `MODELS` makes of some pairs, from their texts' representations."""
        pictures = picture_pairs(embeddings, self.mean, self.axes)
        as_pictures = (texts - self.centre) / self.spread @ self.to_image
        answers = (
            scorer(pictures @ self.to_text * self.spread + self.centre),
            scorer(as_pictures @ self.to_text * self.spread + self.centre),
            expit(fused_inputs(scorer(texts), pictures) @ self.fused),
        )
        return dict(zip(MODELS, answers, strict=True))
