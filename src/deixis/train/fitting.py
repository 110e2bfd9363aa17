"""Fits the coreference network to a plan."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from deixis.api.resolver import Resolver
from deixis.core import Document
from deixis.linking.lexicon import Lexicon
from deixis.linking.pipeline import Pipeline
from deixis.runtime.interface import Floats, Windows
from deixis.runtime.neural.backend import TorchBackend
from deixis.runtime.neural.network import Network
from deixis.train.feed import Feed
from deixis.train.loop import CHECKPOINT, Checkpoint, Report, descend
from deixis.train.objective import Objective
from deixis.train.plan import Plan
from deixis.train.pruning import prune
from deixis.train.validation import dev_score, predict

_EVALUATIONS = 4
_MASK_SPELLINGS = ("[MASK]", "<mask>", "[UNK]", "<unk>")
# Losses are sums, so that a long document weighs more than a short one.
_LOSS_SCALE = 1e-3


def fit(
    network: Network,
    tokenizer: Tokenizer,
    plan: Plan,
    folder: Path,
    device: torch.device,
    report: Callable[[Report], None],
) -> None:
    """Train a network in place, from the checkpoint in `folder` if there is one."""
    lexicon = Lexicon(tokenizer)
    mask = next(filter(None, map(tokenizer.token_to_id, _MASK_SPELLINGS)), lexicon.closing)
    steps = Feed(plan, lexicon, network.manifest, device)

    def loss_at(replica: Objective, step: int) -> Tensor:
        loss: Tensor = replica(steps[step]) * _LOSS_SCALE
        return loss

    original = _states_of(plan.base) if plan.share < 1 else None
    objective = Objective(network, mask, original).to(device)
    if original:
        prune(objective, loss_at, len(steps), plan.share, folder)
    if device.type == "cuda":
        network.reader.encoder.set_attn_implementation("sdpa")
    for state, replica in descend(
        objective,
        loss_at,
        len(steps),
        lambda name: plan.learning_rate if ".encoder." in name else plan.head_learning_rate,
        device=device,
        checkpoint=Checkpoint(folder / CHECKPOINT, plan.fingerprint()),
    ):
        is_due = state.step * _EVALUATIONS % len(steps) < _EVALUATIONS and state.step < len(steps)
        dev = _dev_score(replica.network, lexicon, plan.dev) if plan.dev and is_due else None
        report(replace(state, dev=dev))


def _states_of(model: str) -> Callable[[Windows], Floats]:
    backend = Resolver(model).pipeline.backend
    return lambda windows: backend.encode(windows, 0).states


def _dev_score(network: Network, lexicon: Lexicon, dev: Sequence[Document]) -> float:
    pipeline = Pipeline(network.manifest, lexicon, TorchBackend(network.eval()), str(dev[0].scheme))
    return dev_score(dev, predict(lambda texts: pipeline.run((d, None) for d in texts), dev))
