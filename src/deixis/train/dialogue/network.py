"""The ranker's network, and its training."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from deixis.dialogue.features import WIDTH
from deixis.dialogue.ranking import Ranker
from deixis.runtime.interface import IMPOSSIBLE
from deixis.train.dialogue.examples import Example
from deixis.train.heads import fit_head

_MEMBERS, _HIDDEN = 8, 32
_DROPOUT, _FEATURE_DROPOUT = 0.2, 0.2
_BATCH = 96


class Network(nn.Module):
    """Corrects each option's rough logit. Its members learn apart, and are averaged."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(WIDTH, _MEMBERS * _HIDDEN), nn.ReLU())
        self.dropout = nn.Dropout(_DROPOUT)
        self.linear = nn.Linear(WIDTH, _MEMBERS, bias=False)
        self.output = nn.Parameter(torch.zeros(_MEMBERS, _HIDDEN))
        nn.init.zeros_(self.linear.weight)

    def by_member(self, features: Tensor) -> Tensor:
        hidden = self.dropout(self.hidden(features)).unflatten(-1, (_MEMBERS, _HIDDEN))
        logits: Tensor = features[..., :1] + self.linear(features) + (hidden * self.output).sum(-1)
        return logits

    def forward(self, features: Tensor) -> Tensor:
        return self.by_member(features).mean(-1)

    def ranker(self) -> Ranker:
        return lambda _, features: self(torch.from_numpy(features)).detach().numpy()


def fit_ranker(examples: Sequence[Example], epochs: int = 12) -> Network:
    """Maximise the probability of the right options."""
    torch.manual_seed(0)
    shuffled = [examples[index] for index in torch.randperm(len(examples)).tolist()]
    # Batches of like size waste less on padding.
    shuffled.sort(key=lambda example: len(example.right) // 4)
    batches = [_pad(shuffled[at : at + _BATCH]) for at in range(0, len(shuffled), _BATCH)]
    network = Network()
    # A feature that no example has would keep its random weights, and only add noise.
    is_seen = torch.stack([features.flatten(0, 1).any(0) for features, _, _ in batches]).any(0)
    network.hidden.get_parameter("0.weight").data *= is_seen
    return fit_head(network, batches, _loss, epochs=epochs, rate=1e-2)


def _pad(examples: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
    features = pad_sequence([torch.from_numpy(e.features) for e in examples], batch_first=True)
    marks = [torch.from_numpy(example.right).long() + 1 for example in examples]
    padded = pad_sequence(marks, batch_first=True)[..., None]
    return features, padded == 0, padded < 2


def _loss(network: Network, batch: tuple[Tensor, Tensor, Tensor]) -> Tensor:
    features, is_padding, is_wrong = batch
    # With so few examples, no one feature should be relied on. The rough logit always stays.
    kept = nn.functional.dropout(torch.ones_like(features[:, :1]), _FEATURE_DROPOUT)
    kept[..., 0] = 1
    logits = network.by_member(features * kept).masked_fill(is_padding, IMPOSSIBLE)
    return (logits.logsumexp(1) - logits.masked_fill(is_wrong, IMPOSSIBLE).logsumexp(1)).mean()
