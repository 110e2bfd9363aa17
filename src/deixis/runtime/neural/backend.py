"""Runs the network in torch."""

from pathlib import Path
from typing import Self

import numpy as np
import torch

from deixis.runtime.interface import Encoded, Floats, Ints, Ranked, Windows
from deixis.runtime.neural.network import Network, cast, choose_device, fastest_dtype


class TorchBackend:
    """A `Backend` over a network that is already on its device."""

    # torch spreads each call over the cores itself.
    streams = 1

    def __init__(self, network: Network) -> None:
        self._network = network
        self.batch_pieces = 16384 if next(network.parameters()).is_cuda else 1536

    @classmethod
    def load(cls, folder: Path, device: str | None, threads: int | None) -> Self:
        """Load a model on a device, by default a GPU where there is one."""
        chosen = choose_device(device)
        if threads:
            torch.set_num_threads(threads)
        network = Network.load(folder)
        network.merge_low_rank_weights()
        network.reader.encoder.set_attn_implementation("sdpa")
        cast(network.to(chosen), fastest_dtype(chosen))
        return cls(network)

    def encode(self, windows: Windows, scheme: int) -> Encoded:
        return Encoded(*self._call(self._network.reader, *windows, np.array([scheme])))

    def rank(self, memory: Floats, states: Floats, facts: Ints, scheme: int) -> Ranked:
        return Ranked(*self._call(self._network.ranker, memory, states, facts, np.array([scheme])))

    @torch.inference_mode()
    def _call(self, module: torch.nn.Module, *arrays: np.ndarray) -> list[np.ndarray]:
        weight = next(module.parameters())
        tensors = [torch.from_numpy(array).to(weight.device) for array in arrays]
        outputs = module(*(t.to(weight.dtype) if t.is_floating_point() else t for t in tensors))
        return [output.cpu().numpy() for output in outputs]
