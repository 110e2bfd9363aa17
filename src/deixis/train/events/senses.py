"""Teaches a small network what the teacher makes of a word in its sentence."""

from collections.abc import Collection, Iterator, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from deixis.core import Span
from deixis.events.article import Article
from deixis.events.sparse import numbered
from deixis.events.tokens import stretches, token_inputs
from deixis.events.vocabulary import Vocabulary, unit
from deixis.runtime.interface import Floats, Ints
from deixis.runtime.neural.network import fastest_dtype
from deixis.train.events.networks import SENSE_WIDTH, Senses
from deixis.train.events.teacher import Teacher
from deixis.train.events.vocabulary import principal_axes
from deixis.train.heads import fit_head
from deixis.train.quantisation import quantise_linears

_EPOCHS = 5
_BATCH = 10
_SAMPLE = 20_000
_OFTEN = 100
_TAUGHT_TAGS = ("V", "NN", "JJ", "RP", "PRP")
_SENTENCE_LENGTHS = range(5, 61)


def teach(teacher: Teacher, articles: Sequence[Article]) -> tuple[Ints, Floats]:
    """Some tokens, counted through the articles, and the teacher's sense of each."""
    distinct = {
        _text(article, some): (article, before, some)
        for article, before, some in _sentences(articles)
    }
    asked = [(text, _spans(article, some)) for text, (article, _, some) in distinct.items()]
    tokens, senses = [], []
    for (article, before, some), rows in zip(distinct.values(), teacher.senses(asked), strict=True):
        is_wanted = [article.tags[i].startswith(_TAUGHT_TAGS) for i in some]
        is_taught = np.logical_and(is_wanted, rows.any(axis=1))
        tokens.append(before + some[is_taught])
        senses.append(rows[is_taught])
    return np.concatenate(tokens), np.concatenate(senses)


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


@torch.no_grad()
def quantise(network: Senses, articles: Sequence[Article], vocabulary: Vocabulary) -> None:
    """Make the large layers int8, for the export. The articles set the ranges of their inputs."""

    def exercise() -> None:
        for article in articles:
            words = torch.tensor(token_inputs(article, vocabulary))
            for some in stretches(article):
                network(words[some], torch.tensor(article.sentences[some]))

    quantise_linears(network, exercise)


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


def _spans(article: Article, indices: Ints) -> list[Span]:
    tokens = [article.document.tokens[i] for i in indices]
    return [(token.start - tokens[0].start, token.end - tokens[0].start) for token in tokens]
