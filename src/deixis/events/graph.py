"""Describes each pair again, by its place in the graph of chances that a first scoring gave."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from deixis.events.clustering import cluster, symmetric
from deixis.events.pairs import Features, Inputs, Pairs, extremes
from deixis.events.products import Products
from deixis.events.sparse import cells, indicator, unit_rows
from deixis.events.vocabulary import unit
from deixis.runtime.interface import Floats, Ints

# The second scorer reads only some of what the first did: with all of it, it overfits.
_KEPT_FEATURES = ("same", "joined", "chance", "usage sense", "sense", "like neighbours")
_KEPT_TRAITS = ("share", "repeats", "story size", "like say", "typical", "echo", "sentence")
_RELAYED = ("sense", "near", "left", "right", "near sense", "state", "sentence", "before", "after")
_PARTNERS = 3
_WEAKEST_EDGE = 0.03
_SURE = 0.55
_LARGE_CLUSTER = 20
# An event this many tokens from another counts 1/e as its neighbour.
_NEIGHBOURLY = 8


def second_inputs(pairs: Pairs, chances: Floats) -> Inputs:
    """What the second scorer reads, given the first one's chances."""
    graph = _Graph(pairs, chances)
    features = {name: v for name, v in pairs.features.items() if name.startswith(_KEPT_FEATURES)}
    traits = {name: v for name, v in pairs.traits.items() if name.startswith(_KEPT_TRAITS)}
    parts = (graph.clusters(), graph.partners(), graph.rivals(), graph.neighbours())
    for more_features, more_traits in parts:
        features |= more_features
        traits |= more_traits
    return pairs.inputs(features | {"first chance": graph.odds}, traits)


class _Graph:
    """Mentions joined by their chances. Each public method gives features, and then traits.

    Attributes:
        strengths: The chances, with 0 for the many that are too small to matter.
        edges: The same as a symmetric matrix, whose diagonal is empty.
        size: How many mentions each one's event is expected to have.
    """

    def __init__(self, pairs: Pairs, chances: Floats) -> None:
        self.pairs, self.mentions, self.chances = pairs, pairs.mentions, chances
        self.first, self.second = pairs.first, pairs.second
        self.sides = (self.first, self.second), (self.second, self.first)
        self.odds = logit(chances.clip(1e-3, 1 - 1e-3))
        self.strengths = chances * (chances >= _WEAKEST_EDGE)
        self.edges = self._matrix(self.strengths)
        self.size = 1 + self.edges.sum(axis=1)

    def clusters(self) -> tuple[Features, Features]:
        """How alike the two mentions' clusters are."""
        mentions = self.mentions
        labels = cluster(symmetric(len(mentions), self.first, self.second, self.chances), _SURE)
        members, sizes = indicator(labels).T.tocsr(), np.bincount(labels)
        ours, theirs = labels[self.first], labels[self.second]
        products, apart = Products(ours, theirs), ours != theirs
        centroids = {
            "sense": unit(members @ mentions.views["sense"]),
            "articles": unit_rows(members @ indicator(mentions.article)),
            "sentences": unit_rows(members @ indicator(mentions.sentence)),
        }
        features: Features = {f"cluster {k}": products(v) * apart for k, v in centroids.items()}
        total = self._between(labels) + ~apart * sizes[ours]
        features |= {"same cluster": ~apart, "cluster chance": total / sizes[ours] / sizes[theirs]}
        size = np.log(np.minimum(sizes, _LARGE_CLUSTER))
        return features | extremes("cluster size", size[ours], size[theirs]), {}

    def partners(self) -> tuple[Features, Features]:
        """Whether the two have the same partners, and how like each is to the other's best."""
        shared = self.pairs.products(self.edges)
        lengths = np.sqrt(1 + self.edges.power(2).sum(axis=1))
        cosine = (shared + 2 * self.chances) / lengths[self.first] / lengths[self.second]
        features = extremes("shared", *(shared / self.size[ours] for ours, _ in self.sides))
        relayed = {name: self.pairs.features[name] for name in _RELAYED} | {"chance": self.odds}
        values = np.stack([*relayed.values()], axis=1, dtype=np.float32)
        ours, theirs = ((relay @ values).T for relay in self._relays())
        for name, *both in zip(relayed, ours, theirs, strict=True):
            features |= extremes(f"{name} with partners", *both)
        sure = np.log1p(self.edges.power(3).sum(axis=1))
        return features | {"partners": cosine}, {"size": np.log(self.size), "sure size": sure}

    def rivals(self) -> tuple[Features, Features]:
        """Whether another mention in the same article, or sentence, is the better match."""
        article, sentence = self.mentions.article, self.mentions.sentence
        best = self.pairs.best_by_article(self.chances)
        behind = (best[ours, article[theirs]] - self.chances for ours, theirs in self.sides)
        highest = best.max(axis=1)
        features = extremes("behind rival", *behind)
        features |= extremes("best", highest[self.first], highest[self.second])

        by_sentence = self.edges @ indicator(sentence)
        taken = [cells(by_sentence, a, sentence[b]) - self.strengths for a, b in self.sides]
        features |= extremes("taken", *(np.minimum(some, 1) for some in taken))
        rest = self._between(sentence) - sum(taken) - self.strengths
        counts = np.bincount(sentence)[sentence]
        features["sentences"] = rest / np.sqrt(counts[self.first] * counts[self.second])
        counts = np.bincount(article)[article]
        articles = self._between(article) / np.sqrt(counts[self.first] * counts[self.second] + 1)

        story = self.mentions.stories.labels
        cover = np.log((best.sum(axis=1) + 0.3) / np.bincount(story)[story[article]])
        own = np.arange(len(article)), article
        inside, best[own] = best[own], 0
        traits = {"cover": cover, "best inside": inside, "best outside": best.max(axis=1)}
        return features | {"articles": articles}, traits

    def neighbours(self) -> tuple[Features, Features]:
        """Whether the events just before and after the two corefer, as in a retold sentence."""
        first, second, sentence = self.first, self.second, self.mentions.sentence
        before, after = self._beside(-1), self._beside(1)
        to_before, to_after = self.edges @ before.T, self.edges @ after.T
        crossed = before @ to_after
        matrices = {"before": before @ to_before, "after": after @ to_after}
        matrices["crossed"] = crossed + crossed.T
        features = {f"events {name}": cells(m, first, second) for name, m in matrices.items()}
        beside = to_before + to_after
        features |= extremes("taken by neighbour", *(cells(beside, *side) for side in self.sides))
        size, largest = np.log(self.size), np.zeros(len(sentence), np.float32)
        np.maximum.at(largest, sentence, size)
        return features, {
            "size beside": (before + after) @ size,
            "lesser": size - largest[sentence],
        }

    def _matrix(self, values: np.ndarray) -> csr_array:
        kept = np.flatnonzero(values)
        shape = (len(self.mentions),) * 2
        upper = csr_array((values[kept], (self.first[kept], self.second[kept])), shape=shape)
        return upper + upper.T

    def _between(self, groups: Ints) -> Floats:
        """For each pair, the sum of the edges from the group of one to that of the other."""
        members = indicator(groups)
        return cells(members.T @ self.edges @ members, groups[self.first], groups[self.second])

    def _beside(self, step: int) -> csr_array:
        """For each mention, a weight on the one so many places on, if that is in its sentence."""
        head, sentence = self.mentions.head, self.mentions.sentence
        own = np.arange(len(head))
        other = (own + step).clip(0, len(head) - 1)
        weights = np.exp(-abs(head[other] - head) / _NEIGHBOURLY)
        weights *= (other != own) & (sentence[other] == sentence)
        return csr_array((weights.astype(np.float32), (own, other)), shape=(len(head),) * 2)

    def _relays(self) -> list[csr_array]:
        """For either side, a mean over its pairs with the other side and that one's partners."""
        count, edges = len(self.first), self.edges.tocoo()
        order = np.lexsort((edges.col, -edges.data, edges.row))
        rank = np.arange(len(order)) - self.edges.indptr[edges.row[order]]
        kept, place = order[rank < _PARTNERS], rank[rank < _PARTNERS]
        partners = np.zeros((len(self.mentions), _PARTNERS), np.int64)
        weights = np.zeros(partners.shape, np.float32)
        partners[edges.row[kept], place] = edges.col[kept]
        weights[edges.row[kept], place] = edges.data[kept] ** 2

        # Counted from 1, so that 0 stands for two mentions that are no candidate pair.
        own = np.arange(1, count + 1)
        numbers, relays = self._matrix(own), []
        for ours, theirs in self.sides:
            found = cells(numbers, np.repeat(ours, _PARTNERS), partners[theirs].ravel())
            columns = np.c_[own, found.reshape(-1, _PARTNERS)]
            shares = np.c_[np.ones(count, np.float32), weights[theirs]] * (columns > 0)
            shares /= shares.sum(axis=1, keepdims=True)
            starts = np.arange(count + 1) * (_PARTNERS + 1)
            stored = shares.ravel(), np.maximum(columns - 1, 0).ravel(), starts
            relays.append(csr_array(stored, shape=(count, count)))
        return relays
