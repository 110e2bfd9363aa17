"""Makes a trained encoder faster by removing the heads and neurons that it needs least.

A unit's worth is the Fisher information of a gate on its output (Kwon et al. 2022). After each cut,
least squares lets the channels that stay stand in for those that went.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from deixis.runtime.neural.network import Network, cast, fastest_dtype
from deixis.runtime.neural.widths import Block, blocks
from deixis.train.loop import CHECKPOINT
from deixis.train.objective import Objective

LossAt = Callable[[Objective, int], Tensor]

PRUNED = "pruned"
_ROUNDS = 8
_STEPS_PER_ROUND = 32
# Neurons go in groups, each of which takes a CPU about as long as one head.
_NEURONS = 128
_RIDGE = 1e-2
# A neuron this many times louder than the mean saturates the layer norm. Its gate then has no
# gradient, though the encoder collapses without it.
_DOMINANT = 20


def prune(objective: Objective, loss_at: LossAt, steps: int, share: float, run: Path) -> None:
    """Keep a share of the encoder's work. The result stays in the run's folder, for resuming."""
    network, is_resumed, folder = objective.network, (run / CHECKPOINT).exists(), run / PRUNED
    if not (is_resumed and folder.exists()):
        # Every course has begun by the middle of a run.
        sample = range(steps // 2, steps)[: _ROUNDS * _STEPS_PER_ROUND]
        _cut(objective, loss_at, sample, share)
        folder.mkdir(exist_ok=True)
        network.save(folder)
    pruned = Network.load(folder).to(objective.parser.weight.device)
    network.reader, network.manifest = pruned.reader, pruned.manifest


def _cut(objective: Objective, loss_at: LossAt, sample: range, share: float) -> None:
    own = blocks(objective.network.reader.encoder)
    groups = sum(max(1, block.output.in_features // _group(block)) for block in own)
    size = len(sample) // _ROUNDS
    for number in range(_ROUNDS):
        worths, grams = _measure(objective, loss_at, sample[number * size :][:size] or sample)
        chosen = _choose(own, worths, round(groups * share ** ((number + 1) / _ROUNDS)))
        for block, channels, gram in zip(own, chosen, grams, strict=True):
            _refit(block.output, channels, gram)
            block.keep(channels)
    widths = tuple(block.output.in_features for block in own)
    objective.network.manifest = replace(objective.network.manifest, widths=widths)


def _group(block: Block) -> int:
    return block.unit if block.unit > 1 else _NEURONS


def _measure(
    objective: Objective, loss_at: LossAt, steps: Sequence[int]
) -> tuple[list[Tensor], list[Tensor]]:
    """For each block, its units' worth and the Gram matrix of its channels and a constant."""
    replica = deepcopy(objective).eval()
    device = replica.parser.weight.device
    cast(replica, fastest_dtype(device))
    own = blocks(replica.network.reader.encoder)
    weights = [block.output.weight for block in own]
    worths = [torch.zeros(b.output.in_features // b.unit, device=device) for b in own]
    grams = [torch.zeros(2 * (b.output.in_features + 1,), device=device) for b in own]

    def note(gram: Tensor, _: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = nn.functional.pad(inputs[0].detach().flatten(0, 1), (0, 1), value=1).float()
        gram.addmm_(rows.T, rows)

    for block, gram in zip(own, grams, strict=True):
        block.output.register_forward_pre_hook(partial(note, gram))
    for step in steps:
        gradients = torch.autograd.grad(loss_at(replica, step), weights, materialize_grads=True)
        for worth, weight, gradient in zip(worths, weights, gradients, strict=True):
            gates = (weight.detach().float() * gradient).sum(0)
            worth += gates.view(len(worth), -1).sum(1).square()
    for worth, weight, gram in zip(worths, weights, grams, strict=True):
        energy = gram.diagonal()[:-1] * weight.detach().float().square().sum(0)
        energy = energy.view(len(worth), -1).sum(1)
        worth[energy > _DOMINANT * energy.mean()] = torch.inf
        gram.diagonal().add_(_RIDGE * gram.diagonal()[:-1].mean() + 1e-6)
    return worths, grams


def _choose(own: list[Block], worths: list[Tensor], groups: int) -> list[Tensor]:
    """The channels of the worthiest groups of all. Each block keeps its best."""
    ranked = [worth.sort(descending=True) for worth in worths]
    sizes = [_group(block) // block.unit for block in own]
    totals = [
        [float(part.sum()) for part in worth.split(size)]
        for (worth, _), size in zip(ranked, sizes, strict=True)
    ]
    spare = sorted(((t, i) for i, own in enumerate(totals) for t in own[1:]), reverse=True)
    extra = [index for _, index in spare[: max(0, groups - len(own))]]
    chosen = []
    for index, (block, (_, order), size) in enumerate(zip(own, ranked, sizes, strict=True)):
        units = order[: size * (1 + extra.count(index))].sort().values
        within = torch.arange(block.unit, device=units.device)
        chosen.append((units[:, None] * block.unit + within).flatten())
    return chosen


@torch.no_grad()
def _refit(linear: nn.Linear, channels: Tensor, gram: Tensor) -> None:
    """Move what the other channels contribute onto these and the bias."""
    kept = nn.functional.pad(channels, (0, 1), value=linear.in_features)
    lost = nn.functional.pad(linear.weight, (0, 1)).index_fill(1, kept, 0)
    change = torch.linalg.solve(gram[kept][:, kept], gram[kept] @ lost.T).T
    linear.weight[:, channels] += change[:, :-1]
    linear.bias.add_(change[:, -1])
