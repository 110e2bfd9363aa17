"""The small networks of the vision heads."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from deixis.vision.expectations import BINS


def layers(*widths: int, dropout: float = 0.0) -> nn.Sequential:
    """Linear layers with an activation, and dropout, between them."""
    parts: list[nn.Module] = []
    for before, after in pairwise(widths):
        parts += [nn.Linear(before, after), nn.ReLU(), nn.Dropout(dropout)]
    return nn.Sequential(*parts[:-2])


class Standardise(nn.Module):
    """Gives each feature the mean 0 and the spread 1 that it has in a sample."""

    mean: Tensor
    spread: Tensor

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        rows = sample.flatten(0, -2).float()
        self.register_buffer("mean", rows.mean(0))
        self.register_buffer("spread", rows.std(0) + 1e-2)

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) / self.spread


class Scorer(nn.Module):
    """Gives each row of features a logit, as a correction to its first feature."""

    def __init__(self, sample: Tensor, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(Standardise(sample), layers(sample.shape[-1], width, width, 1))

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = features[..., 0] + self.body(features)[..., 0]
        return logits


class PhraseReader(nn.Module):
    """From a phrase's features to its vector, its traits and its likely place."""

    def __init__(self, sample: Tensor, width: int, measures: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Standardise(sample), layers(sample.shape[1], 2 * width, width, dropout=0.1)
        )
        self.outputs = layers(width, width, 2 + measures * BINS)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        vectors = self.body(features)
        outputs = self.outputs(vectors)
        return vectors, outputs[:, :2], _distributions(outputs[:, 2:])


class PairReader(nn.Module):
    """The logit that two phrases corefer, in whichever order they come."""

    def __init__(self, width: int, facts: int) -> None:
        super().__init__()
        self.body = layers(3 * width + facts, width, width // 2, 1)

    def forward(self, first: Tensor, second: Tensor, facts: Tensor) -> Tensor:
        pair = torch.cat([first * second, (first - second).abs(), first + second, 2 * facts], 1)
        logits: Tensor = self.body(pair)[:, 0]
        return logits


class RelationReader(nn.Module):
    """How the first phrase's box is likely to lie against the second's."""

    def __init__(self, width: int, facts: int, measures: int) -> None:
        super().__init__()
        self.body = layers(2 * width + facts, width, width, measures * BINS)

    def forward(self, first: Tensor, second: Tensor, facts: Tensor) -> Tensor:
        return _distributions(self.body(torch.cat([first, second, facts], 1)))


def _distributions(logits: Tensor) -> Tensor:
    return torch.stack(logits.split(BINS, 1), 1).log_softmax(2)


class PrepositionReader(nn.Module):
    """The log-probabilities of prepositions, averaged over a few networks with their own words."""

    def __init__(
        self, vectors: Tensor, geometry: Tensor, labels: int, styles: int, outputs: int
    ) -> None:
        super().__init__()
        self.vectors, self.geometry = Standardise(vectors), Standardise(geometry)
        widths = (vectors.shape[-1], geometry.shape[-1], labels, styles, outputs)
        self.members = nn.ModuleList(_PrepositionMember(*widths) for _ in range(3))

    def each(self, known: Tensor, vectors: Tensor, geometry: Tensor, style: Tensor) -> Tensor:
        """Every member's log-probabilities."""
        vectors, geometry = self.vectors(vectors), self.geometry(geometry)
        return torch.stack([member(known, vectors, geometry, style) for member in self.members])

    def forward(self, known: Tensor, vectors: Tensor, geometry: Tensor, style: Tensor) -> Tensor:
        return self.each(known, vectors, geometry, style).mean(0)


class _PrepositionMember(nn.Module):
    def __init__(self, vector: int, geometry: int, labels: int, styles: int, outputs: int) -> None:
        super().__init__()
        word, width = 40, 192
        self.known = nn.Embedding(labels + 1, word, padding_idx=0)
        self.style = nn.Embedding(styles, width)
        for table in (self.known, self.style):
            nn.init.zeros_(table.weight)
        self.word = nn.Linear(vector, word)
        self.words, self.geometry = nn.Linear(2 * word, width), layers(geometry, width // 2, width)
        self.body = nn.Sequential(nn.ReLU(), layers(width, width, outputs))

    def forward(self, known: Tensor, vectors: Tensor, geometry: Tensor, style: Tensor) -> Tensor:
        words = self.words(
            (3 * self.known(known) + self.word(vectors) / 3).flatten(1)
        ) + self.style(style)
        # The words say how much each aspect of the geometry matters.
        hidden = words + self.geometry(geometry) * (1 + torch.tanh(words.flip(1)))
        logits: Tensor = self.body(hidden)
        return logits.log_softmax(1)


class LookReader(nn.Module):
    """A correction to the detector's own match of a phrase and a box, in few dimensions."""

    def __init__(self, looks: Tensor, queries: Tensor) -> None:
        super().__init__()
        self.look, self.query = _Whiten(looks, 64), _Whiten(queries, 48)
        self.dropout, self.match = nn.Dropout(0.3), nn.Linear(48, 64)
        for weight in self.match.parameters():
            nn.init.zeros_(weight)

    def correction(self, looks: Tensor, queries: Tensor) -> Tensor:
        """From vectors that are whitened already."""
        # The factor slows learning, which the few pictures would otherwise lead astray.
        wanted = 0.03 * self.match(self.dropout(queries))
        corrections: Tensor = (looks * wanted[:, None]).sum(2)
        return corrections

    def forward(self, looks: Tensor, queries: Tensor) -> Tensor:
        return self.correction(self.look(looks), self.query(queries))


class _Whiten(nn.Module):
    mean: Tensor
    axes: Tensor

    def __init__(self, sample: Tensor, size: int) -> None:
        super().__init__()
        variances, axes = torch.linalg.eigh(torch.cov(sample.T))
        self.register_buffer("mean", sample.mean(0))
        self.register_buffer(
            "axes", axes[:, -size:] / (variances[-size:] + variances[-size]).sqrt()
        )

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean) @ self.axes
