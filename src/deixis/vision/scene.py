"""What the detector sees in a picture, and the interface through which it is asked."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, Protocol

from deixis.core import MissingExtraError
from deixis.formats.images import Picture
from deixis.runtime.interface import Floats

# The detector squashes every picture to a square of this many pixels.
SIDE = 768

Embed = Callable[[Sequence[str]], Floats]


class Scene(NamedTuple):
    """A picture, encoded once. Any number of phrases can then be matched against it.

    Attributes:
        boxes: A row `(x0, y0, x1, y1)` for each proposal, in shares of the width and the height.
        looks: A unit vector for each, in the space of the phrases' vectors.
        calibration: For each, the shift and the scale that turn a cosine into a logit.
    """

    boxes: Floats
    looks: Floats
    calibration: Floats

    def logits(self, queries: Floats) -> Floats:
        """The detector's score for each query and proposal."""
        logits: Floats = (queries @ self.looks.T + self.calibration[:, 0]) * self.calibration[:, 1]
        return logits


class Detector(Protocol):
    """An open-vocabulary detector that encodes pictures and phrases apart."""

    def use_threads(self, count: int) -> None: ...

    def see(self, picture: Picture) -> Scene: ...

    def embed(self, phrases: Sequence[str]) -> Floats: ...

    def embed_crops(self, picture: Picture, boxes: Floats) -> Floats: ...


@cache
def default_detector() -> Detector:
    """OWL-ViT, downloaded from the Hugging Face hub on first use and loaded once."""
    try:
        from deixis.vision.neural.owlvit import OwlViT
    except ModuleNotFoundError as error:
        raise MissingExtraError("vision") from error
    return OwlViT()
