"""Draws a picture for a prompt with a diffusers pipeline, and keeps it in a cache."""

from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from diffusers import DiffusionPipeline
from diffusers.utils import logging

from deixis.core import ModelError
from deixis.formats.files import writing


class PictureGenerator:
    """A `Generate`. The prompt sets the seed, so a picture is the same whenever it is drawn.

    Args:
        name: A text-to-image pipeline's hub name or folder. It is loaded only if it is needed.
        cache: The folder for the pictures.
        steps: The number of denoising steps; by default the pipeline's own.
    """

    def __init__(self, name: str, cache: Path, steps: int | None = None) -> None:
        self._name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self._cache = cache
        self._options = {} if steps is None else {"num_inference_steps": steps}

    def __call__(self, prompt: str) -> str:
        prompt = " ".join(prompt.encode(errors="replace").decode().split())
        digest = sha256(ascii((self._name, self._options, prompt)).encode()).hexdigest()
        path = self._cache / f"{digest[:32]}.png"
        if not path.is_file():
            seed = torch.Generator().manual_seed(int(digest[:8], 16))
            picture = self._pipeline(prompt=prompt, generator=seed, **self._options).images[0]
            with writing(self._cache):
                self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
                with TemporaryDirectory(dir=self._cache) as folder:
                    picture.save(draft := Path(folder, path.name))
                    draft.replace(path)
        return str(path)

    @cached_property
    def _pipeline(self) -> Any:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            pipeline = DiffusionPipeline.from_pretrained(self._name, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise ModelError(
                f"cannot load {self._name}; give the hub name or folder of a diffusers "
                "text-to-image pipeline with safetensors weights"
            ) from error
        pipeline.set_progress_bar_config(disable=True)
        return pipeline.to("cuda" if torch.cuda.is_available() else "cpu")
