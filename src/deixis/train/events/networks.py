"""The small networks for events, which `events.model` runs once they are exported."""

import torch
from torch import Tensor, nn
from torch.nn import functional

SENSE_WIDTH = 256
_HEADS = 4
_KEY_WIDTH = 16
_REACH = 8
_TRIGGER_WIDTH = 64
_SCORER_WIDTH = 24
_SCORERS = 4
_DROPOUT = 0.1
_FARTHEST = 8


class Senses(nn.Module):
    """A word's sense in its sentence: one layer of attention over states and word vectors."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.mix = nn.Sequential(nn.Dropout(0.05), nn.Linear(width, SENSE_WIDTH))
        self.norm = nn.LayerNorm(SENSE_WIDTH)
        self.query = nn.Linear(SENSE_WIDTH, _HEADS * _KEY_WIDTH)
        self.key = nn.Linear(SENSE_WIDTH, _HEADS * _KEY_WIDTH)
        self.value = nn.Linear(SENSE_WIDTH, SENSE_WIDTH)
        self.out = nn.Linear(SENSE_WIDTH, SENSE_WIDTH)
        # Each head starts with its own preference for near words; the first has none.
        distance = torch.arange(-_REACH, _REACH + 1).abs()
        self.nearness = nn.Parameter(-(torch.linspace(0, 1, _HEADS)[:, None] ** 2) * distance)
        self.refine = nn.Sequential(
            nn.LayerNorm(SENSE_WIDTH),
            nn.Linear(SENSE_WIDTH, SENSE_WIDTH),
            nn.ReLU(),
            nn.Linear(SENSE_WIDTH, SENSE_WIDTH),
        )

    def forward(self, words: Tensor, sentences: Tensor) -> Tensor:
        """`words` has a row for each token, and `sentences` the number of its sentence."""
        mixed = self.mix(words)
        normed = self.norm(mixed)
        query, key, value = (
            layer(normed).unflatten(1, (_HEADS, -1)).transpose(0, 1)
            for layer in (self.query, self.key, self.value)
        )
        position = torch.arange(words.shape[0])
        offset = (position - position[:, None]).clamp(-_REACH, _REACH) + _REACH
        nearness = functional.one_hot(offset, 2 * _REACH + 1).float() @ self.nearness.T
        scores = query @ key.transpose(1, 2) / _KEY_WIDTH**0.5 + nearness.permute(2, 0, 1)
        attention = scores.masked_fill(sentences != sentences[:, None], -1e4).softmax(-1)
        mixed = mixed + self.out((attention @ value).transpose(0, 1).flatten(1))
        senses: Tensor = mixed + self.refine(mixed)
        return senses


class Triggers(nn.Module):
    """Labels each token as outside a trigger, beginning one or continuing one."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.mix = nn.Sequential(nn.Dropout(0.3), nn.Linear(width, _TRIGGER_WIDTH), nn.ReLU())
        self.label = nn.Sequential(
            nn.Conv1d(_TRIGGER_WIDTH, _TRIGGER_WIDTH, 3, padding=1),
            nn.ReLU(),
            nn.Conv1d(_TRIGGER_WIDTH, 3, 1),
        )

    def forward(self, words: Tensor) -> Tensor:
        logits: Tensor = self.label(self.mix(words).T[None])[0].T
        return logits


class Scorer(nn.Module):
    """Several small networks side by side, over `[pair, a, b, a * b]`. Order does not matter."""

    centre: Tensor
    spread: Tensor

    def __init__(self, sample: Tensor, traits: int) -> None:
        super().__init__()
        self.traits = traits
        folded = self._fold(sample)
        self.register_buffer("centre", folded.mean(0))
        self.register_buffer("spread", folded.std(0) + 0.02)
        self.hidden = nn.Linear(folded.shape[1], _SCORERS * _SCORER_WIDTH)
        self.weights = nn.Parameter(torch.randn(_SCORERS, _SCORER_WIDTH) / _SCORER_WIDTH)
        self.bias = nn.Parameter(torch.full((_SCORERS,), -1.0))

    def logits(self, texts: Tensor) -> Tensor:
        """A column for each network."""
        standard = ((self._fold(texts) - self.centre) / self.spread).clamp(-_FARTHEST, _FARTHEST)
        hidden = self.hidden(functional.dropout(standard, _DROPOUT, self.training)).relu()
        logits: Tensor = (hidden.unflatten(1, self.weights.shape) * self.weights).sum(2)
        return logits + self.bias

    def forward(self, texts: Tensor) -> Tensor:
        return self.logits(texts).sigmoid().mean(1)

    def _fold(self, texts: Tensor) -> Tensor:
        a, b, product = texts[:, -3 * self.traits :].chunk(3, dim=1)
        return torch.cat([texts[:, : -3 * self.traits], a + b, product], dim=1)
