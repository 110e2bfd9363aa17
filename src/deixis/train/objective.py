"""The loss of a batch: grammar, mention spans, antecedents, types and split antecedents."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from deixis.linking.mentions import Found, find_mentions
from deixis.runtime.interface import IMPOSSIBLE, VECTOR, Floats, Windows
from deixis.runtime.neural.network import Network
from deixis.runtime.neural.ranker import DROPOUT
from deixis.train.batches import Batch, Group, Labels, Pairs
from deixis.train.candidates import Candidates, choose, pair_rows
from deixis.train.examples import UNKNOWN

_WEIGHTS = {
    "tags": 0.15,
    "parents": 0.15,
    "heads": 0.3,
    "spans": 0.7,
    "coarse": 0.5,
    "links": 1.0,
    "types": 0.25,
    "members": 0.5,
    "pairs": 3.0,
    "states": 4.0,
}
_MASKED = 0.05


class Objective(nn.Module):
    """A network, with the parser head that only training needs.

    `original` gives word states to stay close to, so that heads made for them still work.
    """

    def __init__(
        self,
        network: Network,
        mask_piece: int,
        original: Callable[[Windows], Floats] | None = None,
    ) -> None:
        super().__init__()
        self.network, self._mask_piece, self._original = network, mask_piece, original
        self.parser = nn.Linear(network.reader.grammar.in_features, 256)
        self._losses: list[Tensor] = []

    def forward(self, batch: Batch | None) -> Tensor:
        """Return the weighted sum of the losses, each summed over the batch."""
        # Starting from a weight keeps a batch with no words differentiable.
        self._losses = [self.parser.bias.sum().float() * 0]
        if batch:
            self._add_losses(batch)
        total, self._losses = torch.stack(self._losses).sum(), []
        return total

    def _add_losses(self, batch: Batch) -> None:
        padded = [self._read(group) for group in batch.groups]
        slots = torch.cat([states.flatten(0, 1) for states in padded])
        states = functional.embedding(self._tensor(batch.slots), slots)
        heights, tags = self.network.reader.heights_and_tags(states)
        self._classify("tags", tags, batch.tags)
        known_heights = heights.detach().cpu().numpy()
        for scheme, labels in batch.labels.items():
            number = self._tensor([self.network.manifest.schemes.index(scheme)])
            predicted = [
                found
                for group, own in zip(batch.groups, padded, strict=True)
                for found in self._spans(batch, group, labels, own, number, known_heights)
            ]
            self._heads(labels, heights)
            candidates = choose(batch, labels, predicted, known_heights)
            if len(candidates.ends):
                self._link(candidates, labels, batch.pairs, states, number)

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(values).to(self.parser.weight.device, non_blocking=True)

    def _add(self, name: str, loss: Tensor) -> None:
        self._losses.append(_WEIGHTS[name] * loss.sum())

    def _classify(self, name: str, logits: Tensor, targets: object) -> None:
        self._add(name, functional.cross_entropy(logits, self._tensor(targets), reduction="sum"))

    def _read(self, group: Group) -> Tensor:
        """Add the losses that need no scheme, and return the states as `[window, word, width]`."""
        pieces, *rest = map(self._tensor, group.windows)
        masked = torch.rand(pieces.shape, device=pieces.device) < _MASKED
        states = self.network.reader.read(pieces.masked_fill(masked, self._mask_piece), *rest)
        is_word = rest[-1] > 0
        if self._original:
            wanted = self._tensor(self._original(group.windows))
            error = (states.float() - wanted).square().mean(2) * is_word
            self._add("states", error * is_word.sum() / (wanted.square().mean(2) * is_word).sum())
        states = functional.dropout(states, DROPOUT, self.training)
        if (group.parents != UNKNOWN).any():
            child, parent = self.parser(states).float().chunk(2, dim=-1)
            place = torch.arange(states.shape[1], device=states.device)
            logits = child @ parent.mT / 6 - 2 * (place[:, None] - place).abs().log1p()
            logits = logits.where(is_word[:, None], IMPOSSIBLE)
            self._classify("parents", logits.flatten(0, 1), group.parents.ravel())
        return states

    def _spans(
        self,
        batch: Batch,
        group: Group,
        labels: Labels,
        states: Tensor,
        scheme: Tensor,
        heights: Floats,
    ) -> list[Found]:
        """Add the loss of a group's spans, and return the mentions that the model finds there."""
        rows = np.flatnonzero(labels.is_read[group.starts])
        if not len(rows):
            return []
        starts, sizes = group.starts[rows], group.sizes[rows]
        logits = self.network.reader.spans(states.index_select(0, self._tensor(rows)), scheme)
        scores = logits.detach().cpu().numpy()

        place = np.arange(states.shape[1])
        is_labelled = self._tensor((place < sizes[:, None]) & labels.is_complete[starts, None])
        row, mention = np.nonzero(batch.windows[starts, None] == batch.windows[labels.spans[:, 0]])
        first, last = labels.spans[mention].T - starts[row]
        true = self._tensor(np.ravel_multi_index((row, first, last), scores.shape))
        # Binary cross-entropy, without building the sparse targets.
        self._add("spans", (functional.softplus(logits) * is_labelled[:, None]).triu())
        self._add("spans", -logits.flatten().gather(0, true))

        return [
            Found(start + first, start + head, start + last, probability)
            for start, stop, own in zip(starts.tolist(), starts + sizes, scores, strict=True)
            for first, head, last, probability in find_mentions(
                batch.words[start:stop], own, heights[start:stop]
            )
        ]

    def _heads(self, labels: Labels, heights: Tensor) -> None:
        first, last = labels.spans.T[:, :, None]
        place = first + np.arange(labels.may_head.shape[1])
        own = heights.gather(0, self._tensor(np.minimum(place, last).ravel())).view(place.shape)
        inside, allowed = (
            own.where(self._tensor(words), IMPOSSIBLE).logsumexp(1)
            for words in (place <= last, labels.may_head)
        )
        self._add("heads", inside - allowed)

    def _link(
        self, mentions: Candidates, labels: Labels, pairs: Pairs, states: Tensor, scheme: Tensor
    ) -> None:
        _, types, candidates, scores, members, coarse = self.network.ranker.score(
            states.new_zeros(0, VECTOR),
            functional.embedding(self._tensor(mentions.ends), states),
            self._tensor(mentions.facts),
            scheme,
        )
        complete = self._tensor(labels.is_complete[mentions.ends[:, 0]])
        entity = self._tensor(mentions.entities)
        right = (entity[:, None] == entity) & (coarse > IMPOSSIBLE / 2)
        self._add("coarse", _marginal_loss(coarse, right) * complete)
        self._add("links", _marginal_loss(scores, right.gather(1, candidates)) * complete)
        self._classify("types", types, mentions.types)

        whole, part = self._tensor(labels.members).T
        is_part = (entity[:, None, None] == whole) & (entity[candidates][..., None] == part)
        asked = (complete & ~right.any(1))[:, None] & (members > IMPOSSIBLE / 2)
        self._add("members", (functional.softplus(members) - members * is_part.any(2)) * asked)

        usable, rows = pair_rows(pairs, mentions)
        if usable:
            a, b = self._tensor(rows).unbind(1)
            same = _same_entity(scores, candidates)[a[:, :, None], b[:, None]].amax((1, 2))
            likelihood = same.where(self._tensor(pairs.corefer[usable]), 1 - same)
            self._add("pairs", -self._tensor(pairs.weights[usable]) * (likelihood + 1e-4).log())


def _with_none(scores: Tensor) -> Tensor:
    return functional.pad(scores, (1, 0)).log_softmax(1)


def _marginal_loss(scores: Tensor, right: Tensor) -> Tensor:
    """Any earlier mention of the entity is right; where there is none, "no antecedent" is."""
    right = torch.cat([~right.any(1, keepdim=True), right], dim=1)
    return -_with_none(scores).where(right, IMPOSSIBLE).logsumexp(1)


def _same_entity(scores: Tensor, candidates: Tensor) -> Tensor:
    """The probability that two mentions lead back to the same first mention (Le and Titov 2017)."""
    choice = _with_none(scores).exp()
    identity = torch.eye(len(scores), device=scores.device)
    links = torch.zeros_like(identity).scatter(1, candidates, choice[:, 1:])
    roots = torch.linalg.solve_triangular(identity - links, identity * choice[:, 0], upper=False)
    return torch.clamp(roots @ roots.T, 0, 1)
