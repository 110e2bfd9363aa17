"""The paper's logistic regression, over any mix of words, geometry and crops."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from scipy import sparse

from deixis.core import InputError, MissingExtraError
from deixis.formats.pictures.visen import Triple
from deixis.runtime.interface import Floats
from deixis.vision.prepositions.features import (
    Crops,
    embed_words,
    geometric_features,
    projection,
    standardiser,
)

Words = Literal["one-hot", "embedded"]
Role = Literal["trajector", "landmark"]
_Block = Callable[[Sequence[Triple]], Any]

_COMPONENTS = 64
_ITERATIONS = 150


class LogisticModel:
    """Multinomial logistic regression, fitted as it is made. It needs scikit-learn.

    Args:
        triples: What to learn from.
        words: How labels are given to it, or None to leave them out.
        geometry: Whether it has the eleven geometric features.
        crops: Where to get visual features, if it is to have them.
        without: A role whose label is withheld.
        balanced: Weigh the examples so that every preposition counts equally.
    """

    def __init__(
        self,
        triples: Sequence[Triple],
        *,
        words: Words | None = "embedded",
        geometry: bool = True,
        crops: Crops | None = None,
        without: Role | None = None,
        balanced: bool = False,
    ) -> None:
        try:
            from sklearn.exceptions import ConvergenceWarning
            from sklearn.linear_model import LogisticRegression
        except ModuleNotFoundError as error:
            raise MissingExtraError("train") from error
        if len({triple.preposition for triple in triples}) < 2:
            raise InputError(
                "the triples have fewer than two prepositions; give more to learn from"
            )
        roles = [role for role in ("trajector", "landmark") if words and role != without]
        self._blocks = [
            (_one_hot if words == "one-hot" else _embedded)(triples, role) for role in roles
        ]
        if geometry:
            scale = standardiser(geometric_features(triples))
            self._blocks.append(lambda some: scale(geometric_features(some)))
        if crops:
            project = projection(np.concatenate(crops(triples)), _COMPONENTS)
            self._blocks.append(lambda some: np.hstack(list(map(project, crops(some)))))
        if not self._blocks:
            raise InputError("the model has no features; give it words, geometry or crops")
        self._model = LogisticRegression(
            max_iter=_ITERATIONS, class_weight="balanced" if balanced else None
        )
        # The last iterations move only the weights of the rarest prepositions.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._model.fit(self._features(triples), [triple.preposition for triple in triples])
        self.prepositions: Sequence[str] = self._model.classes_.tolist()

    def probabilities(self, triples: Sequence[Triple]) -> Floats:
        """A row for each triple, whose own preposition is not read."""
        return np.asarray(self._model.predict_proba(self._features(triples)))

    def _features(self, triples: Sequence[Triple]) -> Any:
        blocks = [block(triples) for block in self._blocks]
        if any(map(sparse.issparse, blocks)):
            return sparse.hstack(blocks, "csr", np.float32)
        return np.hstack(blocks, dtype=np.float32)


def _one_hot(training: Sequence[Triple], role: str) -> _Block:
    from sklearn.preprocessing import OneHotEncoder

    def column(triples: Sequence[Triple]) -> list[list[str]]:
        return [[getattr(triple, role)] for triple in triples]

    encoder = OneHotEncoder(handle_unknown="ignore").fit(column(training))
    return lambda triples: encoder.transform(column(triples))


def _embedded(training: Sequence[Triple], role: str) -> _Block:
    def table(triples: Sequence[Triple]) -> tuple[Floats, np.ndarray]:
        words, rows = np.unique([getattr(triple, role) for triple in triples], return_inverse=True)
        return embed_words(words.tolist()), rows

    project = projection(table(training)[0], _COMPONENTS)

    def block(triples: Sequence[Triple]) -> Floats:
        vectors, rows = table(triples)
        return np.asarray(2 * project(vectors)[rows])

    return block
