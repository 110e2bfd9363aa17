"""Supplies the batch of each step. Spare cores work ahead, so that a GPU does not wait."""

import os
from collections.abc import Iterator
from random import Random

import torch
from torch.utils.data import DataLoader

from deixis.linking.lexicon import Lexicon
from deixis.runtime.manifest import Manifest
from deixis.train.batches import Batch, Grouping, make_batch
from deixis.train.examples import make_example
from deixis.train.plan import Plan

# Padding costs a CPU time, while a GPU loses more by making many calls.
_CPU_GROUPING, _GPU_GROUPING = Grouping(4096, 0.7), Grouping(32768, 0.2)
_MOST_WORKERS = 3


class Feed:
    """The batches of a plan, by step. The same step always gives the same batch."""

    def __init__(
        self, plan: Plan, lexicon: Lexicon, manifest: Manifest, device: torch.device
    ) -> None:
        self._steps, self._seed = plan.steps(), plan.seed
        self._lexicon, self._manifest = lexicon, manifest
        is_gpu = device.type == "cuda"
        self._grouping = _GPU_GROUPING if is_gpu else _CPU_GROUPING
        self._workers = min(_MOST_WORKERS, (os.process_cpu_count() or 1) - 1) if is_gpu else 0
        self._ahead: Iterator[Batch | None] = iter(())
        self._next: int | None = None

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: int) -> Batch | None:
        if not self._workers:
            return self._make(step)
        if step != self._next:
            steps = range(step, len(self))
            self._ahead = iter(
                DataLoader(steps, None, num_workers=self._workers, collate_fn=self._make)  # type: ignore[arg-type]
            )
        self._next = step + 1
        return next(self._ahead)

    def _make(self, step: int) -> Batch | None:
        random, lexicon, manifest = Random(self._seed + step), self._lexicon, self._manifest
        examples = [make_example(text, lexicon, manifest, random) for text in self._steps[step]]
        return make_batch(examples, lexicon, manifest.schemes, self._grouping)
