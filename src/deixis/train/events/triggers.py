"""Fits the network that finds triggers."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from deixis.benchmarks.events.corpora import spans_of
from deixis.core import Document
from deixis.events.article import Article
from deixis.events.tokens import BEGINS, CONTINUES, OUTSIDE, trigger_inputs
from deixis.events.vocabulary import Vocabulary
from deixis.train.events.networks import Triggers
from deixis.train.heads import fit_head

_BATCH = 8
_EPOCHS = 8
# Outside the checked sentences some events were left unmarked.
_UNCHECKED_WEIGHT = 0.4


def fit_triggers(
    articles: Sequence[Article], key: Sequence[Document], vocabulary: Vocabulary
) -> Triggers:
    """Learn from every sentence of the key that has a trigger."""
    sentences = []
    for article, document in zip(articles, key, strict=True):
        labels = np.full(len(article.words), OUTSIDE)
        for trigger in article.triggers(spans_of(document)):
            labels[trigger.first : trigger.last + 1] = CONTINUES
            labels[trigger.first] = BEGINS
        inputs = trigger_inputs(article, vocabulary)
        for number in np.unique(article.sentences[labels != OUTSIDE]):
            tokens = np.flatnonzero(article.sentences == number)
            offset = document.tokens[tokens[0]].start
            is_checked = any(a <= offset < b for a, b in document.metadata["checked"])
            weights = np.full(len(tokens), 1 if is_checked else _UNCHECKED_WEIGHT, np.float32)
            sentences.append((inputs[tokens], labels[tokens], weights))
    Random(0).shuffle(sentences)
    batches = [
        [
            torch.tensor(np.concatenate(part))
            for part in zip(*sentences[i : i + _BATCH], strict=True)
        ]
        for i in range(0, len(sentences), _BATCH)
    ]

    def loss(network: Triggers, batch: list[Tensor]) -> Tensor:
        words, labels, weights = batch
        return (functional.cross_entropy(network(words), labels, reduction="none") * weights).mean()

    torch.manual_seed(0)
    return fit_head(Triggers(batches[0][0].shape[1]), batches, loss, epochs=_EPOCHS)
