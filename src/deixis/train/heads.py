"""Trains and exports the small models that `runtime.heads` runs."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import onnx
from torch import Tensor, nn

from deixis.train.export import trace
from deixis.train.loop import descend

# Smaller tensors, such as biases and norms, are not worth narrowing.
_LEAST_NARROWED = 1024


def fit_head[Module: nn.Module, Batch](
    module: Module,
    batches: Sequence[Batch],
    loss: Callable[[Module, Batch], Tensor],
    *,
    epochs: int,
    rate: float = 2e-3,
    seed: int = 0,
) -> Module:
    """Train a module on shuffled batches, and return it ready to predict."""
    random = Random(seed)
    order = [i for _ in range(epochs) for i in random.sample(range(len(batches)), len(batches))]
    for _ in descend(
        module, lambda copy, step: loss(copy, batches[order[step]]), len(order), lambda _: rate
    ):
        pass
    return module.eval()


def save_head(
    module: nn.Module, inputs: dict[str, Tensor], free: dict[str, int], path: Path
) -> None:
    """Export a module as `trace` does, with its weights stored in float16 at half the size."""
    trace(deepcopy(module).eval(), inputs, free, path)
    model = onnx.load(path)
    for weight in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.size >= _LEAST_NARROWED:
            name, stored = weight.name, f"{weight.name}.half"
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), stored))
            widen = onnx.helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.save(model, path)


def save_classifier(classifier: Any, path: Path) -> None:
    """Export a fitted scikit-learn classifier, for `Heads.probabilities`."""
    from skl2onnx import to_onnx
    from skl2onnx.common.data_types import FloatTensorType

    features = [("features", FloatTensorType([None, classifier.n_features_in_]))]
    onnx.save(to_onnx(classifier, None, path.stem, features, options={"zipmap": False}), path)
