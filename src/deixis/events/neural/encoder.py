"""Embeds pictures with an image encoder from the hub: ViT, BEiT, Swin, DINOv2, CLIP and others."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, logging
from transformers.image_processing_base import ImageProcessingMixin

from deixis.core import ModelError
from deixis.formats.images import read_reduced
from deixis.runtime.interface import Floats
from deixis.runtime.neural.network import fastest_dtype

_BATCH = 8
_USUAL_SIDE = 224


class ImageEncoder:
    """An `Embed`. Pictures are squeezed to the encoder's square, so no part of one is cut off."""

    def __init__(self, name: str) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        try:
            settings, _ = ImageProcessingMixin.get_image_processor_dict(name)
            model = AutoModel.from_pretrained(name, dtype=fastest_dtype(device))
        except (OSError, ValueError) as error:
            raise ModelError(
                f"cannot load the image encoder {name}; check the name and the connection"
            ) from error
        self._model = getattr(model, "vision_model", model).to(device).eval()
        size = settings.get("crop_size") if settings.get("do_center_crop") else settings.get("size")
        self._side = min(size.values()) if isinstance(size, dict) else size or _USUAL_SIDE
        self._mean, self._deviation = settings["image_mean"], settings["image_std"]
        self._read = lru_cache(256)(self._read_square)

    def __call__(self, items: Sequence[tuple[str, ...]]) -> Floats:
        rows = []
        for start in range(0, len(items), _BATCH):
            pixels = np.stack([self._side_by_side(item) for item in items[start : start + _BATCH]])
            values = torch.tensor((pixels / 255 - self._mean) / self._deviation).permute(0, 3, 1, 2)
            with torch.inference_mode():
                output = self._model(pixel_values=values.to(self._model.device, self._model.dtype))
            # Not the pooler's output: a classifier's checkpoint leaves that layer random.
            states = output.last_hidden_state.float()
            rows.append(states.mean(dim=(2, 3) if states.ndim == 4 else 1).cpu().numpy())
        return np.concatenate(rows)

    def _side_by_side(self, paths: tuple[str, ...]) -> np.ndarray:
        joined = Image.fromarray(np.hstack([self._read(path) for path in paths]))
        return np.asarray(joined.resize((self._side, self._side)))

    def _read_square(self, path: str) -> np.ndarray:
        return np.asarray(read_reduced(path, self._side)[0].resize((self._side, self._side)))
