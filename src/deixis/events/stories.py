"""Tells which articles on one topic report the same story: this earthquake, or another."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from deixis.events.clustering import cluster, joined_at, symmetric
from deixis.events.sparse import has_words, unit_rows
from deixis.events.terms import COMMON, NAME, NUMBER, WEEKDAY, YEAR, Terms, term_matrix
from deixis.runtime.interface import Floats, Ints

# Articles are on one topic if a path of cosines of at least this joins them.
RELATED = 0.2
_SAME_STORY = 0.5
# Above this cosine one article is a copy of another, which says nothing of how close its story is.
_COPY = 0.8
_NEIGHBOURS = 3


class Stories(NamedTuple):
    """How the articles of a batch are related. Each matrix has a row and a column for each.

    Attributes:
        cosine: Of their terms.
        chance: That two tell the same story, judged from the two alone.
        joined: The same, after clustering.
        labels: The number of each article's story.
    """

    cosine: Floats
    chance: Floats
    joined: Floats
    labels: Ints

    @classmethod
    def of(cls, size: int, features: Floats, weights: Sequence[float]) -> Self:
        """From `story_features` and the weights of a logistic regression, its intercept last."""
        chances = expit(features @ np.array(weights[:-1]) + weights[-1])
        first, second = np.triu_indices(size, 1)
        cosine, chance = (symmetric(size, first, second, v) for v in (features[:, 0], chances))
        _, topics = connected_components(cosine >= RELATED)
        chance *= topics == topics[:, None]
        return cls(cosine, chance, joined_at(chance), cluster(chance, _SAME_STORY))


def story_features(articles: Sequence[Terms]) -> Floats:
    """A row for each two articles, in the order of `np.triu_indices`. The cosine comes first."""
    weights, kinds = term_matrix(articles)

    def only(*wanted: int) -> csr_array:
        kept = weights.data * np.isin(kinds, wanted)
        part = csr_array((kept, weights.indices, weights.indptr), weights.shape, copy=True)
        part.eliminate_zeros()
        return part

    cosine = _cosines(weights)
    features = [cosine, joined_at(cosine), _cosines(only(COMMON)), _cosines(only(NAME))]
    features.append(_cosines(only(NUMBER)))
    # Only a clash counts: in one week's news, unrelated articles share their dates.
    dates = (only(YEAR), only(WEEKDAY))
    features += [np.outer(has_words(d), has_words(d)) * (1 - _cosines(d)) for d in dates]
    for part in (weights, only(NAME)):
        # The share of one article's leading terms that the other has anywhere.
        cover = (unit_rows(part.power(2)).power(2) @ weights.sign().T).toarray()
        features += [np.minimum(cover, cover.T), np.maximum(cover, cover.T)]
    # A pair is judged against each article's nearest neighbours.
    others = np.pad(np.where(cosine > _COPY, 0, cosine), ((0, 0), (0, _NEIGHBOURS)))
    usual = np.maximum(np.sort(others, axis=1)[:, -_NEIGHBOURS:], RELATED).mean(axis=1)
    features += [np.minimum.outer(usual, usual), np.maximum.outer(usual, usual)]
    pairs = np.triu_indices(len(articles), 1)
    return np.stack([matrix[pairs] for matrix in features], axis=1, dtype=np.float32)


def _cosines(weights: csr_array) -> Floats:
    rows = unit_rows(weights)
    cosines: Floats = (rows @ rows.T).toarray()
    return cosines
