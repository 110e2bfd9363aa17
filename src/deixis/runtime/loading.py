"""Finds a model by name or folder, and starts the back end that runs it."""

from os import PathLike
from pathlib import Path

from tokenizers import Tokenizer

from deixis.core import InputError, MissingExtraError, ModelError
from deixis.runtime.interface import Backend
from deixis.runtime.manifest import Manifest

TOKENIZER = "tokenizer.json"
BUNDLED = ("small", "large")
MODELS = Path(__file__).parent / "models"


def model_folder(model: str | PathLike[str]) -> Path:
    """The folder of a bundled model, or the folder given."""
    if model in BUNDLED:
        return MODELS / model
    if not Path(model).is_dir():
        raise ModelError(f"there is no model {str(model)!r}; give small, large or a model's folder")
    return Path(model)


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
