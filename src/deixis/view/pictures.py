"""Decides which pictures a page may embed, and embeds them.

A document can name any file, and pages get passed on. So a name alone opens only a picture in a
folder that the user gave, or one directly beside the document's own file that has the size which
the document records. Whatever is embedded is encoded afresh, which leaves out metadata such as the
place where a photograph was taken.
"""

import base64
import io
import os
import warnings
from collections.abc import Iterable, Sequence
from math import ceil, isfinite
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

import msgspec

from deixis.core import DeixisError, DeixisWarning, Document, FormatError, Image
from deixis.formats.files import STANDARD_INPUT, AnyPath
from deixis.formats.images import Picture, read_reduced
from deixis.formats.source import origin

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels

_Size = tuple[int, int]
_LONGEST_SIDE = 1400


class ShownPicture(msgspec.Struct):
    """A picture in the size that its boxes refer to. Without a `url`, only they are drawn."""

    id: int
    name: str
    width: int
    height: int
    url: str | None = None


def with_picture(document: Document, picture: Picture | None) -> Document:
    """Note that the caller handed over this picture, so a page may show it as the first image.

    The note lies outside the document's fields, where no file or request can put it.
    """
    if isinstance(picture, str | os.PathLike):
        picture = Path(picture).absolute()
    vars(document)["_picture"] = picture
    return document


def picture_folders(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    """Check what a user gave as folders of pictures."""
    folders = [Path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    for folder in folders:
        if not folder.is_dir():
            raise FormatError("no such folder; name the one that holds the pictures", folder)
    return folders


def shown_pictures(document: Document, folders: Sequence[Path]) -> list[ShownPicture]:
    """Every picture of a document, with a warning for each that cannot be embedded."""
    shown = []
    for image in document.images:
        try:
            shown.append(_embed(image, *_open(image, document, folders)))
        except DeixisError as error:
            # Boxes that were given without a picture have none to miss.
            if image.source:
                warnings.warn(f"a picture is not shown: {error}", DeixisWarning, stacklevel=2)
            shown.append(_frame(image, document))
    return shown


def _open(image: Image, document: Document, folders: Sequence[Path]) -> tuple[Pixels, _Size]:
    given = vars(document).get("_picture")
    if given is not None and image is document.images[0]:
        return read_reduced(given, _LONGEST_SIDE)
    name, read_from = PureWindowsPath(image.source).name, origin(document)
    is_file = read_from is not None and read_from.path != STANDARD_INPUT
    home = Path(read_from.path).parent if read_from and is_file else Path()
    for folder in folders:
        for path in (folder / image.source, home / image.source, Path(image.source), folder / name):
            if _lies(path, folder):
                return read_reduced(path, _LONGEST_SIDE)
    if is_file and _lies(home / name, home):
        pixels, size = read_reduced(home / name, _LONGEST_SIDE)
        if size == (image.width, image.height):
            return pixels, size
    # The page names each such picture. With no name here, a corpus gets one warning, not thousands.
    raise FormatError(
        "a page takes pictures only from beside the document's file, in the size that it records; "
        "name any other folder with deixis view --pictures"
    )


def _lies(path: Path, folder: Path) -> bool:
    # The name is checked before the disk is asked, since on Windows it may lead to another machine.
    written, root = Path(os.path.abspath(path)), os.path.abspath(folder)  # noqa: PTH100
    if not (written.is_relative_to(root) and os.path.isfile(written)):  # noqa: PTH113
        return False
    return path.resolve().is_relative_to(folder.resolve())


def _embed(image: Image, pixels: Pixels, size: _Size) -> ShownPicture:
    width, height = size
    pixels.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    pixels.info.clear()
    data = io.BytesIO()
    pixels.save(data, "JPEG", quality=88)
    url = f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"
    return ShownPicture(image.id, _name(image), image.width or width, image.height or height, url)


def _frame(image: Image, document: Document) -> ShownPicture:
    boxes = [region.box for region in document.regions if region.image == image.id]
    right, bottom = (
        ceil(max((box[edge] for box in boxes if isfinite(box[edge])), default=0)) for edge in (2, 3)
    )
    return ShownPicture(image.id, _name(image), image.width or right, image.height or bottom)


def _name(image: Image) -> str:
    return PureWindowsPath(image.source).name[:200]
