"""The training loop. It checkpoints as it goes, and an interrupted run resumes."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from random import Random
from zlib import crc32

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from deixis.core import Document, InputError
from deixis.linking.lexicon import Lexicon
from deixis.linking.pipeline import Pipeline
from deixis.runtime.neural.backend import TorchBackend
from deixis.runtime.neural.network import Network, cast, fastest_dtype
from deixis.train.examples import Versions, make_example
from deixis.train.objective import Objective
from deixis.train.optimiser import Optimiser, trainable
from deixis.train.plan import Plan
from deixis.train.validation import dev_score, predict

CHECKPOINT = "checkpoint.safetensors"
_SECONDS_BETWEEN_CHECKPOINTS = 120
_EVALUATIONS = 4
_MASK_SPELLINGS = ("[MASK]", "<mask>", "[UNK]", "<unk>")
# Losses are sums, so that a long document weighs more than a short one.
_LOSS_SCALE = 1e-3


@dataclass(frozen=True)
class Report:
    """How a run stands after a step. `dev` is CoNLL F1, on the steps that measure it."""

    step: int
    steps: int
    loss: float
    dev: float | None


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
    objective = Objective(network, lexicon, mask).to(device)
    optimiser = Optimiser(objective, plan)
    steps = plan.steps()
    checkpoint = _Checkpoint(folder / CHECKPOINT, _fingerprint(plan, steps), optimiser)
    done = checkpoint.restore()
    waiting = iter(range(done, len(steps)))

    def compute(replica: Objective, step: int) -> tuple[Sequence[Tensor], float]:
        random = Random(plan.seed + step)
        examples = [make_example(text, lexicon, network.manifest, random) for text in steps[step]]
        loss = replica.train()(examples) * _LOSS_SCALE
        return torch.autograd.grad(loss, trainable(replica), materialize_grads=True), loss.item()

    with _replicas(objective, device) as (pool, idle):
        running = {}
        while done < len(steps):
            for replica, step in zip(idle, waiting, strict=False):
                optimiser.publish(replica)
                running[pool.submit(compute, replica, step)] = replica
            finished = next(as_completed(running))
            idle = [running.pop(finished)]
            gradients, loss = finished.result()
            optimiser.step(gradients, (done + 0.5) / len(steps))
            done, dev = done + 1, None
            checkpoint.save(done, always=done == len(steps))
            if plan.dev and done * _EVALUATIONS % len(steps) < _EVALUATIONS and done < len(steps):
                dev = _dev_score(idle[0].network, lexicon, plan.dev)
            report(Report(done, len(steps), loss, dev))


def _dev_score(network: Network, lexicon: Lexicon, dev: Sequence[Document]) -> float:
    pipeline = Pipeline(network.manifest, lexicon, TorchBackend(network.eval()), str(dev[0].scheme))
    return dev_score(dev, predict(lambda texts: pipeline.run((d, None) for d in texts), dev))


@contextmanager
def _replicas(
    objective: Objective, device: torch.device
) -> Iterator[tuple[ThreadPoolExecutor, list[Objective]]]:
    """On a CPU, two copies take different batches, each with half of the cores.

    A gradient is then one step stale, but no core waits on another, or on a busy machine.
    """
    threads = torch.get_num_threads()
    count = min(2, threads) if device.type == "cpu" else 1
    replicas = [deepcopy(objective) for _ in range(count)]
    for replica in replicas:
        cast(replica, fastest_dtype(device))
    torch.set_num_threads(threads // count)
    try:
        with ThreadPoolExecutor(count) as pool:
            yield pool, replicas
    finally:
        torch.set_num_threads(threads)


class _Checkpoint:
    def __init__(self, path: Path, fingerprint: str, optimiser: Optimiser) -> None:
        self._path, self._fingerprint, self._optimiser = path, fingerprint, optimiser
        self._saved = time.monotonic()

    def restore(self) -> int:
        """Return the number of steps that are done."""
        if not self._path.exists():
            return 0
        with safe_open(self._path, "pt") as file:
            metadata = file.metadata()
        if metadata["plan"] != self._fingerprint:
            raise InputError(
                f"{self._path} is from a run with other data or settings; "
                "repeat those, or choose another output folder"
            )
        self._optimiser.restore(load_file(self._path))
        return int(metadata["step"])

    def save(self, step: int, *, always: bool) -> None:
        if always or time.monotonic() - self._saved > _SECONDS_BETWEEN_CHECKPOINTS:
            partial = self._path.with_suffix(".partial")
            metadata = {"plan": self._fingerprint, "step": str(step)}
            save_file(self._optimiser.state(), partial, metadata)
            partial.replace(self._path)
            self._saved = time.monotonic()


def _fingerprint(plan: Plan, steps: Sequence[Sequence[Versions]]) -> str:
    sizes = [(len(d.text), len(d.mention_records)) for step in steps for text in step for d in text]
    settings = (plan.base, plan.learning_rate, plan.layers, plan.rank, plan.window, plan.seed)
    return str(crc32(repr((settings, sizes)).encode()))
