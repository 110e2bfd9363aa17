"""The event mentions of a batch, each seen in many ways: as vectors, as bags and as traits."""

from collections.abc import Sequence

import numpy as np

from deixis.events.article import Article, Phrase
from deixis.events.contexts import Words
from deixis.events.participants import find_arguments
from deixis.events.products import Rows
from deixis.events.sparse import bags, has_words, indicator, numbered, summed, unit_rows
from deixis.events.stories import Stories
from deixis.events.vocabulary import Vocabulary, unit
from deixis.runtime.interface import Floats

# How near a trigger's vector is to these tells reports, states and the like from happenings.
_LANDMARKS = ("say", "be", "start", "cause", "it")
# The first components of a sense tell what kind of event it is.
_SENSE_TRAITS = 20
_TAGS = ("V", "VBG", "VBN", "VBD", "NN", "NNS", "NNP", "JJ", ("PRP", "DT", "W"))


class Mentions:
    """Arrays with an item, or a row, for each mention.

    Attributes:
        article: Its article's index in the batch.
        head: The index of its head in `words`.
        sentence: The number of its sentence, among those that have a mention.
        views: Unit rows, whose products tell how alike two mentions are in one respect.
        traits: What is known of a mention by itself.
        key: The number of its root in its story.
        by_key: Views, with a row for each key, of every use that the story makes of the root.
    """

    def __init__(
        self,
        articles: Sequence[Article],
        triggers: Sequence[Sequence[Phrase]],
        stories: Stories,
        vocabulary: Vocabulary,
    ) -> None:
        self.words = words = Words(articles, vocabulary)
        self.stories = stories
        self.article = np.repeat(np.arange(len(articles)), [len(some) for some in triggers])
        tokens = np.array([trigger[1:] for some in triggers for trigger in some])
        self.first, self.last, self.head = (tokens + words.starts[self.article, None]).T
        self.sentence = numbered(words.sentence[self.head].tolist())
        self.arguments = [
            roles
            for pair in zip(articles, triggers, strict=True)
            for roles in find_arguments(*pair)
        ]
        self.views: dict[str, Rows] = {}
        self.traits: dict[str, np.ndarray] = {}
        states = np.concatenate([article.states for article in articles], dtype=np.float32)
        senses = unit(np.concatenate([article.senses for article in articles], dtype=np.float32))
        self._view_trigger(states, senses, vocabulary)
        self._view_context(senses)
        self._view_arguments()
        self._view_usage(senses)
        self._place(articles)

    def __len__(self) -> int:
        return len(self.head)

    def _place(self, articles: Sequence[Article]) -> None:
        words = self.words
        sentences = np.concatenate([article.sentences for article in articles])[self.head]
        _, opening, counts = np.unique(self.sentence, return_index=True, return_counts=True)
        self.traits |= {
            "early": 1 / (1 + sentences),
            "position": np.log1p(np.minimum(self.head - words.starts[self.article], 400)),
            "sentence's events": np.log(counts[self.sentence]),
            "sentence's earlier events": np.log1p(np.arange(len(self)) - opening[self.sentence]),
            "sentence's length": np.log(np.bincount(words.sentence)[words.sentence[self.head]]),
        }

    def _view_trigger(self, states: Floats, senses: Floats, vocabulary: Vocabulary) -> None:
        words = self.words
        ranges = [range(a, b + 1) for a, b in zip(self.first, self.last, strict=True)]
        self.lemmas = [words.lemmas[head] for head in self.head]
        phrases = [f" {' '.join(words.lemmas[some.start : some.stop])} " for some in ranges]
        letters = bags([p[i : i + 3] for i in range(len(p) - 2)] for p in dict.fromkeys(phrases))
        row = np.repeat(np.arange(len(self)), self.last - self.first + 1)
        token = np.array([token for some in ranges for token in some])
        inside = summed(row, token, words.weight[token] + 0.1, (len(self), len(words.term)))
        phrase = inside @ indicator(words.term)
        self.views |= {
            "root": words.vectors[words.term[self.head]],
            "phrase words": unit_rows(phrase),
            "letters": letters[numbered(phrases)],
            "state": unit(states[self.head]),
            "sense": unit(inside @ senses),
        }
        landmarks = vocabulary.vectors(self.lemmas) @ vocabulary.vectors(_LANDMARKS).T
        self.traits |= {f"like {w}": near for w, near in zip(_LANDMARKS, landmarks.T, strict=True)}
        leading = self.views["sense"][:, :_SENSE_TRAITS].T * 8
        self.traits |= {f"sense {number}": values for number, values in enumerate(leading)}
        self.traits |= {f"tag {start}": words.tagged(start)[self.head] for start in _TAGS}
        self.traits |= {"rarity": words.weight[self.head], "long": self.last > self.first}

    def _view_context(self, senses: Floats) -> None:
        words = self.words
        window = words.around(self.first, self.last)
        distance, is_left = abs(window.offset), window.offset < 0
        near, wide = np.exp(-distance / 4), np.exp(-distance / 12)
        every = np.ones_like(near)
        spreads = {
            "sentence": every,
            "near": near,
            "left": near * is_left,
            "right": near * ~is_left,
        }
        for name, weights in spreads.items():
            self.views[name] = unit_rows(words.spread(window, weights) @ words.bags)
        self.views["near meaning"] = unit(self.views["near"] @ words.vectors)
        weighted = words.spread(window, near * words.weight[window.token])
        self.views["near sense"] = unit(weighted @ senses)
        for name, is_kind in words.kinds.items():
            bag = words.spread(window, wide * is_kind[window.token]) @ words.bags
            self.views[name], self.traits[f"has {name}"] = unit_rows(bag), has_words(bag)
        for name, side in (("before", is_left), ("after", ~is_left)):
            adjacent = words.spread(window, side * (distance <= 2) / distance)
            self.views[f"just {name}"] = unit_rows(adjacent @ indicator(words.term))
        is_trigger = np.isin(window.token, self.head)
        self.views["events"] = unit(words.spread(window, wide * is_trigger) @ senses)

    def _view_arguments(self) -> None:
        words = self.words
        for role in ("before", "after"):
            row = np.array([i for i, roles in enumerate(self.arguments) if role in roles], np.int64)
            heads = np.array([self.arguments[i][role].phrase.head for i in row], np.int64)
            token = heads + words.starts[self.article[row]]
            chosen = summed(row, token, 1, (len(self), len(words.term)))
            self.views[role] = unit_rows(chosen @ words.bags)
            self.traits[f"has {role}"] = has_words(chosen)

    def _view_usage(self, senses: Floats) -> None:
        """Two roots that a story uses in the same contexts are likely to name one event."""
        words, story = self.words, self.stories.labels
        keys = story[words.article] * len(words.roots) + words.term
        uses = np.flatnonzero(np.isin(keys, keys[self.head]))
        key = numbered(keys[uses].tolist())
        own = key[np.searchsorted(uses, self.head)]
        by_key = indicator(key).T.tocsr()
        window = words.around(uses, uses)
        near = np.exp(-abs(window.offset) / 4)
        usage = unit_rows(by_key @ unit_rows(words.spread(window, near) @ words.bags))
        in_articles = (by_key @ indicator(words.article[uses], len(story))).sign()
        self.key = own
        self.by_key: dict[str, Rows] = {
            "usage": usage,
            "usage sense": unit(by_key @ senses[uses]),
            "usage sentences": unit_rows(by_key @ indicator(words.sentence[uses])),
            "usage articles": unit_rows(in_articles),
        }
        size = np.bincount(story)[story[self.article]]
        count = np.bincount(key)[own]
        articles = in_articles.sum(axis=1)[own]
        self.traits |= {
            "share": articles / (size + 1),
            "repeats": np.log(count / articles),
            "story size": np.log(np.minimum(size, 15)),
            "typical": (self.views["near"] * usage[own]).sum(axis=1),
        }
