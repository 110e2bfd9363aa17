"""The events model: it reads senses, finds triggers, and scores and clusters a batch's mentions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike

import numpy as np
from scipy.special import softmax

from deixis.core import InputError, Span
from deixis.events.article import Article, Phrase
from deixis.events.clustering import cluster, symmetric
from deixis.events.graph import second_inputs
from deixis.events.index import candidate_pairs
from deixis.events.mentions import Mentions
from deixis.events.pairs import Inputs, Map, Pairs, first_inputs
from deixis.events.sparse import indicator
from deixis.events.stories import Stories, story_features
from deixis.events.terms import Terms
from deixis.events.tokens import decode_triggers, stretches, token_inputs, trigger_inputs
from deixis.events.vocabulary import Vocabulary
from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats, Ints

TASK = "events"
# Clustering holds a square matrix. Prose of the greatest allowed length has half as many.
_MOST_MENTIONS = 12_000
_PAIRS_AT_ONCE = 1024


@dataclass(frozen=True)
class Comparison:
    """A batch, and its candidate pairs. Mentions are counted through the articles in order.

    Attributes:
        mentions: None if there are none.
        inputs: What the final scorer read.
        chances: That each pair corefers.
    """

    articles: Sequence[Article]
    triggers: Sequence[Sequence[Phrase]]
    stories: Stories
    mentions: Mentions | None
    first: Ints
    second: Ints
    inputs: Inputs
    chances: Floats


class EventModel:
    """The files of a model's folder; by default the bundled ones. Threads may share it."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.heads = Heads(TASK, folder)
        self.settings = self.heads.manifest.settings
        self.vocabulary = Vocabulary.load(self.heads.folder)

    def with_senses(self, article: Article) -> Article:
        words = token_inputs(article, self.vocabulary)
        senses = [
            self.heads.run("senses", words=words[some], sentences=article.sentences[some])[0]
            for some in stretches(article)
        ]
        return replace(article, senses=np.concatenate(senses))

    def find_triggers(self, article: Article) -> list[Span]:
        (logits,) = self.heads.run("triggers", words=trigger_inputs(article, self.vocabulary))
        return decode_triggers(article, softmax(logits, axis=1), self.settings["trigger_threshold"])

    def compare(
        self,
        articles: Sequence[Article],
        terms: Sequence[Terms],
        triggers: Sequence[Sequence[Phrase]],
        each: Map = map,
    ) -> Comparison:
        """Score the likely pairs twice: by themselves, and then in the light of the others."""
        stories = Stories.of(len(articles), story_features(terms), self.settings["stories"])
        if not any(triggers):
            none, empty = np.zeros(0, np.int64), np.zeros(0, np.float32)
            inputs = Inputs(empty[:, None], empty[:, None], none, none)
            return Comparison(articles, triggers, stories, None, none, none, inputs, empty)
        if sum(map(len, triggers)) > _MOST_MENTIONS:
            fullest = max(zip(articles, triggers, strict=True), key=lambda pair: len(pair[1]))[0]
            raise InputError(
                f"the article that starts {fullest.document.text[:30]!r} and those near it have "
                f"more than {_MOST_MENTIONS:,} event mentions; split it, or leave it out"
            )
        mentions = Mentions(articles, triggers, stories, self.vocabulary)
        first, second = candidate_pairs(mentions, self.settings["index"])
        is_read = np.array([not article.document.notice for article in articles])[mentions.article]
        kept = is_read[first] & is_read[second]
        first, second = first[kept], second[kept]
        pairs = Pairs(mentions, first, second, each)
        inputs = second_inputs(pairs, self._chances("pairs", first_inputs(pairs), each))
        chances = self._chances("clusters", inputs, each)
        return Comparison(articles, triggers, stories, mentions, first, second, inputs, chances)

    def _chances(self, head: str, inputs: Inputs, each: Map) -> Floats:
        def score(start: int) -> Floats:
            return self.heads.run(head, texts=inputs.texts(slice(start, start + _PAIRS_AT_ONCE)))[0]

        blocks = each(score, range(0, len(inputs.first), _PAIRS_AT_ONCE))
        return np.concatenate([np.zeros(0, np.float32), *blocks])

    def score(self, texts: Floats) -> Floats:
        """The final text scorer."""
        blocks = np.array_split(texts, len(texts) // _PAIRS_AT_ONCE + 1)
        return np.concatenate([self.heads.run("clusters", texts=block)[0] for block in blocks])

    def cluster(self, found: Comparison, chances: Floats) -> tuple[Ints, Floats]:
        """Each mention's cluster, and its mean chance with the others there, or of being alone."""
        size = sum(map(len, found.triggers))
        matrix = symmetric(size, found.first, found.second, chances)
        labels = cluster(matrix, self.settings["threshold"])
        np.fill_diagonal(matrix, 0)
        others = np.bincount(labels)[labels] - 1
        totals = (indicator(labels).T @ matrix)[labels, np.arange(size)]
        alone = 1 - matrix.max(axis=1, initial=0)
        return labels, np.where(others > 0, totals / np.maximum(others, 1), alone)
