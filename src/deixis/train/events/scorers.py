"""Fits what compares articles and mentions: stories, the index, and the two scorers of pairs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn import functional

from deixis.benchmarks.events.corpora import spans_of
from deixis.core import Document
from deixis.events.article import Article
from deixis.events.graph import second_inputs
from deixis.events.index import KEY_VIEWS, candidate_pairs
from deixis.events.mentions import Mentions
from deixis.events.pairs import Inputs, Pairs, first_inputs
from deixis.events.sparse import numbered
from deixis.events.stories import Stories, story_features
from deixis.events.terms import Terms
from deixis.events.vocabulary import Vocabulary
from deixis.runtime.interface import Ints
from deixis.train.events.networks import Scorer
from deixis.train.heads import fit_head

_BATCH = 512
_EPOCHS = 4
# The pairs are many but their topics few, so the weights are held back.
_FIRST_PENALTY = 1e-3
_SECOND_PENALTY = 2.5e-4
_FOLDS = 3


class Example(NamedTuple):
    """A labelled article, as the model reads it."""

    key: Document
    article: Article
    terms: Terms


def groups_of(examples: Sequence[Example], samples: int) -> Iterator[list[Example]]:
    """Each topic, and random parts of it, since users also bring a few articles at a time."""
    random = Random(0)
    for _, topic in groupby(examples, lambda example: example.key.metadata["topic"]):
        group = list(topic)
        yield group
        for _ in range(samples):
            yield random.sample(group, min(len(group), random.randint(2, 8)))


def logistic(features: np.ndarray, labels: np.ndarray, strength: float = 0.1) -> list[float]:
    """The weights of a logistic regression, and then its intercept."""
    fitted = LogisticRegression(C=1 / strength, max_iter=1000).fit(features, labels)
    return [round(float(weight), 4) for weight in (*fitted.coef_[0], *fitted.intercept_)]


def fit_stories(examples: Sequence[Example]) -> list[float]:
    """The weights for `Stories.of`."""
    features, labels = [], []
    for group in groups_of(examples, 15):
        features.append(story_features([example.terms for example in group]))
        stories = numbered(example.key.metadata["story"] for example in group)
        labels.append((stories == stories[:, None])[np.triu_indices(len(group), 1)])
    return logistic(np.concatenate(features), np.concatenate(labels))


def mentions_of(
    group: Sequence[Example], weights: Sequence[float], vocabulary: Vocabulary
) -> tuple[Mentions, Ints]:
    """A group's gold mentions, and the number of the event of each."""
    stories = Stories.of(len(group), story_features([e.terms for e in group]), weights)
    triggers = [example.article.triggers(spans_of(example.key)) for example in group]
    events = numbered(m.entity.identity for example in group for m in example.key.mentions)
    return Mentions([e.article for e in group], triggers, stories, vocabulary), events


def fit_index(groups: Sequence[tuple[Mentions, Ints]]) -> list[float]:
    """The weights for `candidate_pairs`."""
    features, labels = [], []
    for mentions, events in groups:
        articles = np.ix_(mentions.article, mentions.article)
        pairs = np.nonzero(np.triu(mentions.stories.chance[articles], 1))
        matrices = [mentions.views[name] @ mentions.views[name].T for name in KEY_VIEWS]
        features.append(
            np.stack([m[pairs] for m in (*matrices, mentions.stories.joined[articles])])
        )
        labels.append(events[pairs[0]] == events[pairs[1]])
    return logistic(np.hstack(features).T, np.concatenate(labels))


def fit_scorers(
    groups: Sequence[tuple[Mentions, Ints]], topics: Sequence[str], index: Sequence[float]
) -> list[tuple[Scorer, Tensor]]:
    """The first and the second scorer, each with a sample of its input."""
    pairs = [Pairs(mentions, *candidate_pairs(mentions, index)) for mentions, _ in groups]
    labels, weights = [], []
    for (_, events), some in zip(groups, pairs, strict=True):
        # A pair in a large event counts less, as it does in the metrics.
        sizes = np.bincount(events)[events]
        labels.append(events[some.first] == events[some.second])
        weights.append((sizes[some.first] * sizes[some.second]) ** -0.25)

    def fit(inputs: list[Inputs], penalty: float, chosen: Iterable[int]) -> tuple[Scorer, Tensor]:
        rows = [(inputs[i].texts(), labels[i], weights[i]) for i in chosen]
        columns = [torch.tensor(np.concatenate(part)).float() for part in zip(*rows, strict=True)]
        return _fit_scorer(inputs[0].traits.shape[1], penalty, *columns), columns[0][:9].clone()

    plain, folds = list(map(first_inputs, pairs)), numbered(topics) % _FOLDS
    # The second must learn from chances as rough as those of topics that the first never saw.
    unseen = [fit(plain, _FIRST_PENALTY, np.flatnonzero(folds != i))[0] for i in range(_FOLDS)]
    informed = [
        second_inputs(some, unseen[fold](torch.tensor(inputs.texts())).detach().numpy())
        for some, inputs, fold in zip(pairs, plain, folds, strict=True)
    ]
    everything = range(len(groups))
    return [fit(plain, _FIRST_PENALTY, everything), fit(informed, _SECOND_PENALTY, everything)]


def _fit_scorer(
    traits: int, penalty: float, texts: Tensor, labels: Tensor, weights: Tensor
) -> Scorer:
    weights = weights / weights.mean()

    def loss(scorer: Scorer, rows: Tensor) -> Tensor:
        logits = scorer.logits(texts[rows])
        targets = labels[rows, None].expand_as(logits)
        error = functional.binary_cross_entropy_with_logits(logits, targets, weights[rows, None])
        sizes = scorer.hidden.weight.square().sum() + scorer.weights.square().sum()
        return error * logits.shape[1] + penalty * sizes

    torch.manual_seed(0)
    batches = torch.randperm(len(texts)).split(_BATCH)
    return fit_head(Scorer(texts, traits), batches, loss, epochs=_EPOCHS, rate=6e-3)
