"""Describes pairs of mentions. No feature depends on which mention of a pair is first."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from deixis.events.linsem import pair_representation
from deixis.events.mentions import Mentions
from deixis.events.products import Products
from deixis.events.sparse import numbered
from deixis.runtime.interface import Floats, Ints

Features = dict[str, np.ndarray]
# `map`, or that of a pool of threads.
Map = Callable[..., Iterator[Any]]

_BANDS = (0, 8, 24, 64, 128)


class Inputs(NamedTuple):
    """What a scorer reads: a row of features for each pair, and of traits for each mention."""

    features: Floats
    traits: Floats
    first: Ints
    second: Ints

    def texts(self, some: slice | Ints = slice(None)) -> Floats:
        """The representations of these pairs."""
        ours, theirs = self.traits[self.first[some]], self.traits[self.second[some]]
        return pair_representation(self.features[some], ours, theirs)


class Pairs:
    """The candidate pairs of a batch.

    Attributes:
        products: Multiplies the two rows of each pair.
        features: What the two mentions of each pair have in common.
        traits: Those of each mention, and how much the other articles of its story echo it.
    """

    def __init__(self, mentions: Mentions, first: Ints, second: Ints, each: Map = map) -> None:
        self.mentions, self.first, self.second = mentions, first, second
        self.products = Products(first, second)
        self.features = self._likeness(each) | self._sameness()
        self.traits = mentions.traits | self._echoes()

    def inputs(self, features: Features, traits: Features) -> Inputs:
        """Some features of these pairs and traits of their mentions, as a scorer takes them."""
        pair, own = (np.array([*some.values()], np.float32).T for some in (features, traits))
        return Inputs(pair, np.ascontiguousarray(own), self.first, self.second)

    def best_by_article(self, values: np.ndarray) -> Floats:
        """For each mention and article, the highest value of a pair between them, or else 0."""
        article, count = self.mentions.article, len(self.mentions.stories.labels)
        best = np.zeros(len(article) * count, np.float32)
        for ours, theirs in ((self.first, self.second), (self.second, self.first)):
            np.maximum.at(best, ours * count + article[theirs], values.astype(np.float32))
        return best.reshape(-1, count)

    def _likeness(self, each: Map) -> Features:
        mentions, products = self.mentions, self.products
        views, key = mentions.views, mentions.key
        features: Features = dict(zip(views, each(products, views.values()), strict=True))
        by_key = Products(key[self.first], key[self.second])
        features |= {name: by_key(view) for name, view in mentions.by_key.items()}
        # The scorer learns how much the broad components of a sense count, and how much the fine.
        for start, stop in pairwise(_BANDS):
            features[f"band {start}"] = products(views["sense"][:, start:stop] * 2)
        crossed = {
            "fits usage": (views["near"], mentions.by_key["usage"][key]),
            "turned": (views["before"], views["after"]),
            "root in": (views["phrase words"], views["near"]),
            # A trigger that is like an event beside the other one belongs with that event.
            "like neighbours": (views["sense"], views["events"]),
        }
        for name, both in crossed.items():
            features |= extremes(name, *each(products, both, both[::-1]))
        return features

    def _sameness(self) -> Features:
        mentions, first, second = self.mentions, self.first, self.second
        words, head = mentions.words, mentions.head
        equal = {
            "root": words.term[head],
            "lemma": numbered(mentions.lemmas),
            "article": mentions.article,
            "sentence": mentions.sentence,
            "story": mentions.stories.labels[mentions.article],
            "chain": np.where(words.chain[head] < 0, -1 - head, words.chain[head]),
        }
        features = {f"same {name}": value[first] == value[second] for name, value in equal.items()}
        features["close"] = features["same article"] / np.sqrt(1 + abs(head[first] - head[second]))
        articles = mentions.article[first], mentions.article[second]
        cosine, chance, joined, _ = mentions.stories
        matrices = {"cosine": cosine, "chance": chance, "joined": joined}
        return features | {name: matrix[articles] for name, matrix in matrices.items()}

    def _echoes(self) -> Features:
        """A story's main events recur in most of its articles, and its details in few."""
        story, article = self.mentions.stories.labels, self.mentions.article
        is_fellow = ((story == story[:, None]) & ~np.eye(len(story), dtype=bool))[article]
        fellows = is_fellow.sum(axis=1)
        traits = {}
        # Cubed, a slight likeness of sense counts for little.
        for name, power in (("sense", 3), ("same root", 1), ("near", 1)):
            best = self.best_by_article(self.features[name]) * is_fellow
            traits[f"echo of {name}"] = np.log(((best**power).sum(axis=1) + 0.3) / (fellows + 1))
            traits[f"echo of {name}, best"] = best.max(axis=1)
        return traits


def first_inputs(pairs: Pairs) -> Inputs:
    """What the first scorer reads."""
    return pairs.inputs(pairs.features, pairs.traits)


def extremes(name: str, ours: np.ndarray, theirs: np.ndarray) -> Features:
    """Two values for each pair, one from either side, in a form that has no sides."""
    return {f"{name}, least": np.minimum(ours, theirs), f"{name}, most": np.maximum(ours, theirs)}
