"""Text with a picture: grounding, chains that use the picture, and prepositions."""

from deixis.formats.images import Picture
from deixis.formats.pictures.boxes import Boxes
from deixis.vision.grounding import ground

__all__ = ["Boxes", "Picture", "ground"]
