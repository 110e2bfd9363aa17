"""The words of a batch of articles end to end, and the bags of words around any of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from deixis.events.article import Article
from deixis.events.sparse import indicator, numbered, summed
from deixis.events.vocabulary import Vocabulary, root
from deixis.runtime.interface import Ints
from deixis.text.english import PRONOUNS, WEEKDAYS

_REACH = 30
_CHAIN_WEIGHT = 0.7
_CONTENT = ("NN", "V", "JJ", "CD", "RB", "FW")


class Window(NamedTuple):
    """Pairs of a centre's row and a token of its sentence, `offset` tokens to its right."""

    size: int
    row: Ints
    token: Ints
    offset: Ints


class Words:
    """Every token of a batch. The arrays have an item for each.

    Attributes:
        starts: The first token of each article.
        term: The number of its root.
        bags: Its weighted root; for the head of a mention, also the words of its entity's chain.
        vectors: The static vector of each root.
        kinds: Whether it is part of a name, a time, a place, a person or a number.
    """

    def __init__(self, articles: Sequence[Article], vocabulary: Vocabulary) -> None:
        sizes = [len(article.words) for article in articles]
        self.starts = np.cumsum([0, *sizes])[:-1]
        self.article = np.repeat(np.arange(len(articles)), sizes)
        self.sentence = np.concatenate(
            [a.sentences + start for a, start in zip(articles, self.starts, strict=True)]
        )
        self.lemmas = [word for article in articles for word in article.lemmas]
        self.tags = [tag for article in articles for tag in article.tags]
        self._tag, self._distinct_tags = numbered(self.tags), list(dict.fromkeys(self.tags))
        lemma, distinct = numbered(self.lemmas), list(dict.fromkeys(self.lemmas))
        roots = list(map(root, distinct))
        self.term, self.roots = numbered(roots)[lemma], list(dict.fromkeys(roots))
        self.vectors = vocabulary.vectors(self.roots)
        rarity = np.array([vocabulary.weight(w) * w[:1].isalnum() for w in self.roots])
        is_content = self.tagged(_CONTENT)
        self.weight = (rarity[self.term] * np.where(is_content, 1, 0.3)).astype(np.float32)
        self.kinds = {
            "name": self.tagged("NNP"),
            "number": self.tagged("CD"),
            "time": np.array([word in WEEKDAYS for word in distinct])[lemma],
            "place": np.zeros(len(self.tags), bool),
            "person": np.zeros(len(self.tags), bool),
        }
        self.chain = np.full(len(self.tags), -1)
        self.bags = self._with_chains(articles)

    def tagged(self, start: str | tuple[str, ...]) -> np.ndarray:
        """Whether each token's tag starts so."""
        return np.array([tag.startswith(start) for tag in self._distinct_tags])[self._tag]

    def _with_chains(self, articles: Sequence[Article]) -> csr_array:
        chains: list[list[int]] = []
        for article, start in zip(articles, self.starts.tolist(), strict=True):
            base = len(chains)
            chains += [[] for _ in article.document.entity_records]
            for mention, kind, phrase in article.noun_phrases:
                head = first = start + phrase.head
                while first > start + phrase.first and self.tags[first - 1].startswith("NN"):
                    first -= 1
                self.chain[head] = chain = base + mention.entity
                if self.lemmas[head] not in PRONOUNS:
                    chains[chain].extend(range(first, head + 1))
                if kind == "time":
                    self.kinds[kind][start + phrase.first : start + phrase.last + 1] = True
                elif kind in self.kinds:
                    self.kinds[kind][first : head + 1] = True
        row = np.repeat(np.arange(len(chains)), [len(tokens) for tokens in chains])
        token = np.array([token for tokens in chains for token in tokens], np.int64)
        shape = (len(chains) + 1, len(self.roots))
        counts = summed(row, self.term[token], 1, shape)
        weights = summed(row, self.term[token], self.weight[token], shape)
        sizes = np.maximum(counts.max(axis=1).toarray().ravel(), 1)
        words = weights.multiply(_CHAIN_WEIGHT / sizes[:, None]).tocsr()
        own = indicator(self.term).multiply(self.weight[:, None])
        return csr_array(own.maximum(words[self.chain]), dtype=np.float32)

    def around(self, first: Ints, last: Ints) -> Window:
        """The other tokens of the sentence near each range of tokens."""
        offsets = np.r_[-_REACH:0, 1 : _REACH + 1]
        tokens = np.where(offsets < 0, first[:, None], last[:, None]) + offsets
        inside = np.clip(tokens, 0, len(self.term) - 1)
        row, column = np.nonzero(
            (inside == tokens) & (self.sentence[inside] == self.sentence[first, None])
        )
        return Window(len(first), row, tokens[row, column], offsets[column])

    def spread(self, window: Window, weights: np.ndarray | float) -> csr_array:
        """A row for each centre and a column for each token, with a weight for each pair."""
        return summed(window.row, window.token, weights, (window.size, len(self.term)))
