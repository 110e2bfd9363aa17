"""Teaches a small network what the teacher makes of a word in its sentence."""

from collections.abc import Collection, Iterator, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from deixis.events.article import Article
from deixis.events.sparse import numbered
from deixis.events.tokens import token_inputs
from deixis.events.vocabulary import Vocabulary, unit
from deixis.runtime.interface import Floats, Ints
from deixis.runtime.neural.network import fastest_dtype
from deixis.train.events.networks import SENSE_WIDTH, Senses
from deixis.train.events.teacher import Teacher
from deixis.train.events.vocabulary import principal_axes
from deixis.train.heads import fit_head

_EPOCHS = 5
_BATCH = 10
_SAMPLE = 20_000
_OFTEN = 100
_TAUGHT_TAGS = ("V", "NN", "JJ", "RP", "PRP")
_SENTENCE_LENGTHS = range(5, 61)


def teach(teacher: Teacher, articles: Sequence[Article]) -> tuple[Ints, Floats]:
    """Some tokens, counted through the articles, and the state of each less its sentence's mean.

    The mean says what the sentence is about. Without it, what is left is the word's own sense.
    """
    sentences: dict[str, list[tuple[int, int, int]]] = {}
    for article, before, indices in _sentences(articles):
        tokens = article.document.tokens
        start = tokens[indices[0]].start
        sentences[_text(article, indices)] = [
            (before + i, tokens[i].start - start, tokens[i].end - start)
            for i in indices
            if article.tags[i].startswith(_TAUGHT_TAGS)
        ]
    wanted = list(sentences.values())
    taught = {}
    for row, states, spans in teacher.read(list(sentences)):
        mean = states.mean(axis=0)
        for token, start, end in wanted[row]:
            if (inside := (spans[:, 1] > start) & (spans[:, 0] < end)).any():
                taught[token] = (states[inside].mean(axis=0) - mean).astype(np.float16)
    order = sorted(taught)
    return np.array(order), np.stack([taught[token] for token in order])


def fit_senses(
    articles: Sequence[Article],
    taught: tuple[Ints, Floats],
    vocabulary: Vocabulary,
    held_out: Collection[str],
) -> Senses:
    """Fit the network to what `teach` returned.

    Args:
        articles: Those that were taught.
        taught: Tokens and their targets.
        vocabulary: The word vectors that the network reads.
        held_out: Sentences to leave out. The scorer learns from these, and must meet senses that
            are no better than those of new text.
    """
    tokens, states = taught
    inputs = torch.cat([torch.tensor(token_inputs(a, vocabulary)).half() for a in articles])
    targets = torch.zeros(len(inputs), SENSE_WIDTH, dtype=torch.half)
    weights = torch.zeros(len(inputs))
    shares = _importance(articles, tokens)
    weights[tokens] = torch.tensor(shares).float()
    sample = np.random.default_rng(0).choice(len(tokens), _SAMPLE, p=shares / shares.sum())
    typical = unit(states[sample].astype(np.float32))
    mean = typical.mean(axis=0)
    axes = principal_axes(typical - mean, SENSE_WIDTH)
    for some in np.array_split(np.arange(len(tokens)), 20):
        reduced = (unit(states[some].astype(np.float32)) - mean) @ axes
        targets[tokens[some]] = torch.tensor(unit(reduced)).half()

    sentences = [
        torch.tensor(indices + before)
        for article, before, indices in _sentences(articles)
        if weights[indices + before].any() and _text(article, indices) not in held_out
    ]
    Random(0).shuffle(sentences)
    batches = [sentences[i : i + _BATCH] for i in range(0, len(sentences), _BATCH)]
    narrow = fastest_dtype(torch.device("cpu")) == torch.bfloat16

    def loss(network: Senses, batch: list[Tensor]) -> Tensor:
        rows = torch.cat(batch)
        numbers = torch.repeat_interleave(torch.tensor([len(sentence) for sentence in batch]))
        with torch.autocast("cpu", torch.bfloat16, enabled=narrow):
            senses = network(inputs[rows].float(), numbers)
        errors = 1 - torch.cosine_similarity(senses.float(), targets[rows].float())
        return (errors * weights[rows]).sum() / _BATCH**2

    torch.manual_seed(0)
    return fit_head(Senses(inputs.shape[1]), batches, loss, epochs=_EPOCHS, rate=3e-3)


def _importance(articles: Sequence[Article], tokens: Ints) -> np.ndarray:
    """Verbs matter most and names least, and no word may crowd out the others."""
    tags = [tag for article in articles for tag in article.tags]
    lemmas = numbered(word for article in articles for word in article.lemmas)[tokens]
    by_tag = [1 if tags[i][0] == "V" else 0.1 if tags[i][:3] == "NNP" else 0.5 for i in tokens]
    return np.minimum(1, np.sqrt(_OFTEN / np.bincount(lemmas)[lemmas])) * by_tag


def _sentences(articles: Sequence[Article]) -> Iterator[tuple[Article, int, Ints]]:
    """Each sentence's article, the number of tokens before that article, and its own tokens."""
    before = 0
    for article in articles:
        cuts = np.flatnonzero(np.diff(article.sentences)) + 1
        for indices in np.split(np.arange(len(article.words)), cuts):
            if len(indices) in _SENTENCE_LENGTHS:
                yield article, before, indices
        before += len(article.words)


def _text(article: Article, indices: Ints) -> str:
    tokens = article.document.tokens
    return article.document.text[tokens[indices[0]].start : tokens[indices[-1]].end]
