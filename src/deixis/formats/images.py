"""Pictures as people have them, read as a viewer would show them."""

import io
import os
import warnings
from typing import IO, TYPE_CHECKING, cast

from deixis.core import FormatError, InputError, MissingExtraError

if TYPE_CHECKING:
    from PIL.Image import Image

type Picture = str | os.PathLike[str] | bytes | IO[bytes] | Image

# Just under the size at which Pillow itself refuses.
MAX_PIXELS = 175_000_000
# Left to itself, Pillow would also hand PostScript to an outside program.
_KINDS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "TIFF", "BMP")


def read_image(source: Picture) -> Image:
    """An upright RGB picture, with white behind any transparency; an animation's first frame.

    Raises:
        FormatError: If the file is missing, damaged, of another kind or over `MAX_PIXELS`.
    """
    return read_reduced(source, None)[0]


def read_reduced(source: Picture, side: int | None) -> tuple[Image, tuple[int, int]]:
    """As `read_image`, but a large JPEG is decoded only as finely as `side` pixels each way need.

    The full upright width and height come second.
    """
    try:
        from PIL import Image, UnidentifiedImageError
    except ModuleNotFoundError as error:
        raise MissingExtraError("vision") from error

    if not isinstance(source, str | os.PathLike | bytes | io.IOBase | Image.Image):
        raise InputError(f"the picture is a {type(source).__name__}; give a path or a PIL image")
    name = image_name(source)
    too_large = f"more than {MAX_PIXELS // 10**6} megapixels; scale it down"
    try:
        # Pillow warns of sizes under our limit, and of flaws in metadata that it steps over.
        with warnings.catch_warnings(action="ignore"):
            if isinstance(source, Image.Image):
                return _decode(source, None)
            file = io.BytesIO(source) if isinstance(source, bytes) else source
            with Image.open(file, formats=_KINDS) as image:
                return _decode(image, side)
    except (Image.DecompressionBombError, OverflowError) as error:
        raise FormatError(too_large, name) from error
    except FileNotFoundError as error:
        raise FormatError("no such file; give the path of a picture", name) from error
    except UnidentifiedImageError as error:
        problem = f"this is not a picture that can be read; save it as one of {', '.join(_KINDS)}"
        raise FormatError(problem, name) from error
    except (OSError, ValueError, SyntaxError, EOFError, IndexError) as error:
        if cause := getattr(error, "strerror", None):
            raise FormatError(f"cannot read it ({cause}); check the path", name) from error
        raise FormatError("the picture is damaged or cut short; copy it again", name) from error


def image_name(source: Picture) -> str:
    """The path of a picture, or "<image>" for one that is only in memory."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "<image>"


def _decode(image: Image, side: int | None) -> tuple[Image, tuple[int, int]]:
    from PIL import Image, ImageOps

    width, height = image.size
    if width * height > MAX_PIXELS:
        raise OverflowError
    if not width * height:
        raise ValueError
    if side:
        image.draft(None, (side, side))
    stored = image.size
    image = ImageOps.exif_transpose(image)
    if image.size != stored:
        width, height = height, width
    if image.mode.startswith("I;16"):
        # `convert` would clip sixteen bits to white instead of scaling them.
        image = image.convert("I").point(lambda value: value / 257)
    elif image.mode in ("I", "F"):
        # Such measurements have no fixed range, so the brightest becomes white.
        brightest = max(cast("tuple[float, float]", image.getextrema())[1], 1)
        image = image.point(lambda value: value * 255 / brightest)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return (image if image.mode == "RGB" else image.convert("RGB")), (width, height)
