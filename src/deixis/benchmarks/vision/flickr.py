"""Flickr30k Entities as the folder of corpora holds it: zipped, and with few of its pictures."""

from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from deixis.core import Document, FormatError
from deixis.formats.files import read_text
from deixis.formats.mmax2.elements import read_elements
from deixis.formats.pictures.flickr import parse
from deixis.formats.source import Source

CORPUS = "flickr30k_entities"
# The second set is squashed to 224 by 224 pixels, and serves where the first lacks a picture.
_FULL_SIZE, _SMALL = "flickr30k-images", "flickr30k-images-224"


def open_zip(path: Path) -> ZipFile:
    """An archive of a corpus."""
    try:
        return ZipFile(path)
    except (OSError, BadZipFile) as error:
        raise FormatError("missing or damaged; copy the corpus again", path) from error


class Flickr:
    """The corpus's captions, boxes and pictures, by the picture's id."""

    def __init__(self, data: Path) -> None:
        self._folder = data / CORPUS

    def ids(self, split: str, *, pictured: bool) -> list[str]:
        """The annotated items of "train", "val" or "test" that have a picture, or that lack one."""
        annotated = set(self._annotations.namelist())
        return [
            name
            for name in read_text(self._folder / f"{split}.txt").split()
            if f"Sentences/{name}.txt" in annotated and self.has_picture(name) == pictured
        ]

    def document(self, name: str) -> Document:
        captions, boxes = f"Sentences/{name}.txt", f"Annotations/{name}.xml"
        source = Source(self._annotations.read(captions).decode(), captions, "flickr30k", name)
        return parse(source, read_elements(Path(boxes), self._annotations.read(boxes).decode()))

    def picture(self, name: str) -> bytes:
        archive, member = self._pictures[name]
        return archive.read(member)

    def has_picture(self, name: str) -> bool:
        return name in self._pictures

    def is_full_size(self, name: str) -> bool:
        return self._pictures[name][1].startswith(f"{_FULL_SIZE}/")

    @cached_property
    def _annotations(self) -> ZipFile:
        return open_zip(self._folder / "annotations.zip")

    @cached_property
    def _pictures(self) -> dict[str, tuple[ZipFile, str]]:
        paths = [self._folder / f"{name}.zip" for name in (_SMALL, _FULL_SIZE)]
        archives = [open_zip(path) for path in [p for p in paths if p.exists()] or paths]
        return {Path(m).stem: (archive, m) for archive in archives for m in archive.namelist()}
