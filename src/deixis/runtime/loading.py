"""Finds a model by name or folder, and starts the back end that runs it."""

import re
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tokenizers import Tokenizer

from deixis.core import InputError, MissingExtraError, ModelError
from deixis.runtime.interface import Backend
from deixis.runtime.manifest import MANIFEST, Manifest

if TYPE_CHECKING:
    from deixis.runtime.neural.seq2seq import Seq2Seq

TOKENIZER = "tokenizer.json"
CHECKPOINT_CONFIG = "config.json"
BUNDLED = ("small", "large")
MODELS = Path(__file__).parent / "models"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def model_folder(model: str | PathLike[str]) -> Path:
    """The folder of a bundled model, or the folder given."""
    if model in BUNDLED:
        return MODELS / model
    if not Path(model).is_dir():
        raise ModelError(f"there is no model {str(model)!r}; give small, large or a model's folder")
    return Path(model)


def is_checkpoint(model: str | PathLike[str]) -> bool:
    """Whether a model is in Hugging Face's form: such a folder, or a name like `owner/model`."""
    path = Path(model)
    if path.is_dir():
        return (path / CHECKPOINT_CONFIG).exists() and not (path / MANIFEST).exists()
    # A mistyped path is not sent to the hub.
    return isinstance(model, str) and bool(_HUB_NAME.fullmatch(model)) and not path.parent.exists()


def load_checkpoint(model: str | PathLike[str], device: str | None, threads: int | None) -> Seq2Seq:
    """Start a sequence-to-sequence checkpoint in torch."""
    try:
        from deixis.runtime.neural.seq2seq import Seq2Seq
    except ModuleNotFoundError as error:
        raise MissingExtraError("large") from error
    return Seq2Seq.load(str(model), device, threads)


def load_tokenizer(folder: Path) -> Tokenizer:
    """The tokenizer that is stored with a model."""
    try:
        return Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(
            f"{folder / TOKENIZER}: missing or damaged; copy the model again"
        ) from error


def load_backend(
    folder: Path, manifest: Manifest, device: str | None, threads: int | None
) -> Backend:
    """Start ONNX Runtime or torch, whichever the model is stored for."""
    if manifest.runtime == "onnx":
        if device not in (None, "cpu"):
            raise InputError(
                f"an int8 model runs on the CPU, not on {device!r}; for a GPU, use large"
            )
        from deixis.runtime.onnx_backend import OnnxBackend

        return OnnxBackend(folder, threads)
    try:
        from deixis.runtime.neural.backend import TorchBackend

        return TorchBackend.load(folder, device, threads)
    except ModuleNotFoundError as error:
        raise MissingExtraError("large") from error
