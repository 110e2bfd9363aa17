"""OWL-ViT (Minderer et al. 2022), with its picture and text towers run apart."""

from collections.abc import Sequence
from itertools import groupby
from threading import Lock

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import elu, normalize
from transformers import AutoTokenizer, OwlViTForObjectDetection
from transformers.image_utils import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD
from transformers.utils import logging

from deixis.core import ModelError
from deixis.formats.images import Picture, read_image, read_reduced
from deixis.runtime.interface import Floats
from deixis.runtime.neural.network import cast, fastest_dtype
from deixis.vision.scene import SIDE, Scene

NAME = "google/owlvit-base-patch32"
_CROP_SIDE = 160
_BATCH = 64


class OwlViT:
    """A `Detector` on the CPU. The towers run in bfloat16 where the processor has it."""

    def __init__(self) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._model = OwlViTForObjectDetection.from_pretrained(NAME).eval()
            self._tokenizer = AutoTokenizer.from_pretrained(NAME)
        except OSError as error:
            raise ModelError(
                f"cannot load {NAME} from the Hugging Face hub; connect once to download it"
            ) from error
        self._towers = self._model.owlvit
        self._dtype = fastest_dtype(torch.device("cpu"))
        # The heads stay in float32, since bfloat16 would move a box by several pixels.
        cast(self._towers, self._dtype)
        self._tokenizing = Lock()

    def use_threads(self, count: int) -> None:
        """Hold torch, in the whole process, to at most this many cores."""
        if count < torch.get_num_threads():
            torch.set_num_threads(count)

    @torch.inference_mode()
    def see(self, picture: Picture) -> Scene:
        """Encode a picture into its 576 proposals."""
        states = self._states([read_reduced(picture, SIDE)[0]], SIDE)[0]
        head = self._model.class_head
        centre, extent = torch.sigmoid(self._model.box_head(states) + self._model.box_bias).split(
            2, 1
        )
        boxes = torch.cat([centre - extent / 2, centre + extent / 2], 1).clamp(0, 1)
        calibration = torch.cat([head.logit_shift(states), elu(head.logit_scale(states)) + 1], 1)
        looks = normalize(head.dense0(states), dim=-1)
        return Scene(boxes.numpy(), looks.numpy(), calibration.numpy())

    @torch.inference_mode()
    def embed(self, phrases: Sequence[str]) -> Floats:
        """A unit vector for each phrase, of which the model reads the first 14 word pieces."""
        unique = list(dict.fromkeys(phrases))
        longest = self._model.config.text_config.max_position_embeddings
        with self._tokenizing:
            pieces = self._tokenizer(unique, truncation=True, max_length=longest)["input_ids"]
        vectors: dict[str, Floats] = {}
        # Phrases of one length go together, so that none is padded.
        ordered = sorted(zip(unique, pieces, strict=True), key=lambda pair: len(pair[1]))
        for _, group in groupby(ordered, key=lambda pair: len(pair[1])):
            names, ids = zip(*group, strict=True)
            parts = [self._towers.text_model(part)[1] for part in torch.tensor(ids).split(_BATCH)]
            projected = self._towers.text_projection(torch.cat(parts)).float()
            vectors.update(zip(names, normalize(projected, dim=-1).numpy(), strict=True))
        return np.stack([vectors[phrase] for phrase in phrases])

    @torch.inference_mode()
    def embed_crops(self, picture: Picture, boxes: Floats) -> Floats:
        """A unit vector for what lies inside each box, given in shares of the picture's sides."""
        image = read_image(picture)
        corners = (boxes * np.tile(image.size, 2)).round() + np.array([0, 0, 1, 1])
        vectors = []
        for start in range(0, len(boxes), _BATCH):
            crops = [image.crop(tuple(box)) for box in corners[start : start + _BATCH].tolist()]
            states = self._states(crops, _CROP_SIDE).mean(1)
            vectors.append(normalize(self._model.class_head.dense0(states), dim=-1))
        return torch.cat(vectors).numpy()

    def _states(self, images: Sequence[Image.Image], side: int) -> Tensor:
        """A vector for each patch of each picture, which is squashed to a square as in training."""
        squares = np.array([i.resize((side, side), Image.Resampling.BICUBIC) for i in images])
        pixels = torch.from_numpy(squares).permute(0, 3, 1, 2).float()
        mean, spread = (
            255 * torch.tensor(v)[:, None, None] for v in (OPENAI_CLIP_MEAN, OPENAI_CLIP_STD)
        )
        tower = self._towers.vision_model
        output = tower(pixels.sub_(mean).div_(spread), interpolate_pos_encoding=True)
        states = tower.post_layernorm(output[0]).float()
        patches: Tensor = self._model.layer_norm(states[:, 1:] * states[:, :1])
        return patches
