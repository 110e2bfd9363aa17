"""Runs the int8 graphs in ONNX Runtime."""

import os
from pathlib import Path

import numpy as np
import onnxruntime

from deixis.core import ModelError
from deixis.runtime.interface import Encoded, Floats, Ints, Ranked, Windows

READER, RANKER = "reader.onnx", "ranker.onnx"


class OnnxBackend:
    """A `Backend` in which each call uses one core, since many such calls beat one wide call."""

    # Small enough for a layer's activations to stay in one core's cache.
    batch_pieces = 512

    def __init__(self, folder: Path, threads: int | None) -> None:
        self.streams = threads or os.process_cpu_count() or 1
        self._reader, self._ranker = session(folder / READER), session(folder / RANKER)

    def encode(self, windows: Windows, scheme: int) -> Encoded:
        return Encoded(*self._reader.run(None, {**windows._asdict(), "scheme": np.array([scheme])}))

    def rank(self, memory: Floats, states: Floats, facts: Ints, scheme: int) -> Ranked:
        inputs = {"memory": memory, "states": states, "facts": facts, "scheme": np.array([scheme])}
        return Ranked(*self._ranker.run(None, inputs))


def session(path: Path) -> onnxruntime.InferenceSession:
    """Load a graph to run on one core a call."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Patterns are remembered for each input shape, and shapes here rarely repeat.
    options.enable_mem_pattern = False
    try:
        # The fused SkipLayerNormalization kernel is several times slower than the pair it replaces.
        return onnxruntime.InferenceSession(
            path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise ModelError(f"{path}: missing or damaged; install or copy the model again") from error
