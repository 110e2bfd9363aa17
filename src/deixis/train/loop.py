"""The one training loop. It checkpoints as it goes, and an interrupted run resumes."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from deixis.core import InputError
from deixis.runtime.neural.network import cast, fastest_dtype
from deixis.train.optimiser import Optimiser, trainable

CHECKPOINT = "checkpoint.safetensors"
_SECONDS_BETWEEN_CHECKPOINTS = 120


@dataclass(frozen=True)
class Report:
    """How a run stands after a step. `dev` is CoNLL F1, on the steps that measure it."""

    step: int
    steps: int
    loss: float
    dev: float | None = None


class Checkpoint(NamedTuple):
    """Where a run saves its state, and a summary of its data and settings to check on resuming."""

    path: Path
    fingerprint: str


def descend[Module: nn.Module](
    module: Module,
    loss_at: Callable[[Module, int], Tensor],
    steps: int,
    rate_of: Callable[[str], float],
    *,
    device: torch.device | None = None,
    checkpoint: Checkpoint | None = None,
) -> Iterator[tuple[Report, Module]]:
    """Train a module in place. After each step, yield a report and a copy that is free to use.

    Args:
        module: Keeps the float32 weights; copies of it compute the gradients.
        loss_at: The loss of a copy on the batch with this step's number.
        steps: How many steps the whole run has.
        rate_of: The peak learning rate of a weight, by its name.
        device: Where a large module runs as fast as it can. Without one, a single float32 copy
            runs on the CPU, and a seed fixes the result.
        checkpoint: Where to save the run, and to resume it from.
    """
    optimiser = Optimiser(module, rate_of)
    done = _restore(checkpoint, optimiser) if checkpoint else 0
    waiting, saved = iter(range(done, steps)), time.monotonic()

    def compute(replica: Module, step: int) -> tuple[Sequence[Tensor], float]:
        loss = loss_at(replica.train(), step)
        return torch.autograd.grad(loss, trainable(replica), materialize_grads=True), loss.item()

    with _replicas(module, device) as (pool, idle):
        running = {}
        while done < steps:
            for replica, step in zip(idle, waiting, strict=False):
                optimiser.publish(replica)
                running[pool.submit(compute, replica, step)] = replica
            finished = next(as_completed(running))
            idle = [running.pop(finished)]
            gradients, loss = finished.result()
            optimiser.step(gradients, (done + 0.5) / steps)
            done += 1
            is_due = done == steps or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS
            if checkpoint and is_due:
                _save(checkpoint, optimiser, done)
                saved = time.monotonic()
            yield Report(done, steps, loss), idle[0]


@contextmanager
def _replicas[Module: nn.Module](
    module: Module, device: torch.device | None
) -> Iterator[tuple[ThreadPoolExecutor, list[Module]]]:
    """On a CPU, two copies take different batches, each with half of the cores.

    A gradient is then one step stale, but no core waits on another, or on a busy machine.
    """
    threads = torch.get_num_threads()
    count = min(2, threads) if device and device.type == "cpu" else 1
    replicas = [deepcopy(module) for _ in range(count)]
    for replica in replicas:
        cast(replica, fastest_dtype(device) if device else torch.float32)
    torch.set_num_threads(threads // count)
    try:
        with ThreadPoolExecutor(count) as pool:
            yield pool, replicas
    finally:
        torch.set_num_threads(threads)


def _restore(checkpoint: Checkpoint, optimiser: Optimiser) -> int:
    """Return the number of steps that are done."""
    if not checkpoint.path.exists():
        return 0
    with safe_open(checkpoint.path, "pt") as file:
        metadata = file.metadata()
    if metadata["plan"] != checkpoint.fingerprint:
        raise InputError(
            f"{checkpoint.path} is from a run with other data or settings; "
            "repeat those, or choose another output folder"
        )
    optimiser.restore(load_file(checkpoint.path))
    return int(metadata["step"])


def _save(checkpoint: Checkpoint, optimiser: Optimiser, step: int) -> None:
    partial = checkpoint.path.with_suffix(".partial")
    save_file(optimiser.state(), partial, {"plan": checkpoint.fingerprint, "step": str(step)})
    partial.replace(checkpoint.path)
