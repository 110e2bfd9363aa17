"""Exports a trained network as the two int8 ONNX graphs that `OnnxBackend` runs."""

import logging
import warnings
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from deixis.core import Document
from deixis.linking.lexicon import Lexicon
from deixis.linking.pipeline import Pipeline
from deixis.runtime.interface import COLUMNS, VECTOR
from deixis.runtime.neural.backend import TorchBackend
from deixis.runtime.neural.network import Network
from deixis.runtime.onnx_backend import RANKER, READER
from deixis.train.quantisation import Int8Embedding, quantise_linears

# The first with an Attention operator, which ONNX Runtime runs as one fused kernel.
_OPSET = 23


def export(network: Network, lexicon: Lexicon, texts: Sequence[str], folder: Path) -> None:
    """Write the graphs and the manifest. `texts` set the ranges of the int8 activations."""
    network = deepcopy(network).cpu().eval()
    network.merge_low_rank_weights()
    manifest, encoder = network.manifest, network.reader.encoder
    encoder.set_attn_implementation("sdpa")
    pipeline = Pipeline(manifest, lexicon, TorchBackend(network), manifest.schemes[0])
    quantise_linears(network, lambda: list(pipeline.run((Document(t), None) for t in texts)))
    encoder.set_input_embeddings(Int8Embedding(encoder.get_input_embeddings()))

    def ones(*shape: int) -> Tensor:
        return torch.ones(shape, dtype=torch.long)

    by_piece = {name: ones(2, 11) for name in ("pieces", "mask", "layouts")}
    by_word = {name: ones(2, 7) for name in ("first_piece", "last_piece")}
    windows, scheme = by_piece | by_word, {"scheme": torch.tensor([0])}
    trace(network.reader, windows | scheme, dict.fromkeys(windows, 2), folder / READER)
    states = torch.zeros(21, 3, encoder.config.hidden_size)
    mentions = {"memory": torch.zeros(5, VECTOR), "states": states, "facts": ones(26, COLUMNS)}
    trace(network.ranker, mentions | scheme, dict.fromkeys(mentions, 1), folder / RANKER)
    replace(manifest, runtime="onnx", rank=0).save(folder)


def trace(module: nn.Module, inputs: dict[str, Tensor], free: dict[str, int], path: Path) -> None:
    """Write a module as ONNX. `free` gives how many of an input's first axes may change size."""
    shapes = {
        name: dict.fromkeys(range(free[name]), torch.export.Dim.DYNAMIC) if name in free else None
        for name in inputs
    }
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module, kwargs=inputs, dynamic_shapes=shapes, opset_version=_OPSET, verbose=False
        )
    assert program is not None
    graph = program.model.graph
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    for part in (*graph.inputs, *graph.initializers.values()):
        part.metadata_props.clear()
    for node in graph.all_nodes():
        node.metadata_props.clear()
    graph.metadata_props.clear()
    program.save(path, external_data=False)
