"""The paper's logistic regression, over any mix of words, geometry and crops."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from scipy import sparse
from scipy.special import log_expit, softmax

from deixis.core import InputError, MissingExtraError
from deixis.formats.pictures.visen import Triple
from deixis.runtime.interface import Floats
from deixis.vision.prepositions.features import Crops, embed_words, geometric_features, projection

Words = Literal["one-hot", "embedded"]
Role = Literal["trajector", "landmark"]
_Block = Callable[[Sequence[Triple]], Any]

_COMPONENTS = 64


class LogisticModel:
    """Logistic regression, fitted as it is made. It needs scikit-learn.

    Each preposition is fitted against the rest, on unscaled geometry. That comes nearer to
    the paper's figures than one multinomial model does.

    Args:
        triples: What to learn from.
        words: How labels are given to it, or None to leave them out.
        geometry: Whether it has the eleven geometric features.
        crops: Where to get visual features, if it is to have them.
        without: A role whose label is withheld.
        balanced: Weigh each preposition's own examples by the inverse of their frequency.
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
            from sklearn.linear_model import LogisticRegression
        except ModuleNotFoundError as error:
            raise MissingExtraError("train") from error
        names, answers = np.unique([triple.preposition for triple in triples], return_inverse=True)
        if len(names) < 2:
            raise InputError(
                "the triples have fewer than two prepositions; give more to learn from"
            )
        roles = [role for role in ("trajector", "landmark") if words and role != without]
        self._blocks = [
            (_one_hot if words == "one-hot" else _embedded)(triples, role) for role in roles
        ]
        if geometry:
            self._blocks.append(geometric_features)
        if crops:
            project = projection(np.concatenate(crops(triples)), _COMPONENTS)
            self._blocks.append(lambda some: np.hstack(list(map(project, crops(some)))))
        if not self._blocks:
            raise InputError("the model has no features; give it words, geometry or crops")
        features, counts = self._features(triples), np.bincount(answers)
        fitted = [
            LogisticRegression(
                solver="newton-cg",
                class_weight={True: counts.mean() / count if balanced else 1},
            ).fit(features, answers == number)
            for number, count in enumerate(counts)
        ]
        self._weights = np.concatenate([model.coef_ for model in fitted]).T
        self._biases = np.concatenate([model.intercept_ for model in fitted])
        self.prepositions: Sequence[str] = names.tolist()

    def probabilities(self, triples: Sequence[Triple]) -> Floats:
        """A row for each triple, whose own preposition is not read."""
        logits = self._features(triples) @ self._weights + self._biases
        return np.asarray(softmax(log_expit(logits), 1))

    def _features(self, triples: Sequence[Triple]) -> Any:
        blocks = [sparse.csr_array(block(triples)) for block in self._blocks]
        return sparse.hstack(blocks, "csr", np.float64)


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
