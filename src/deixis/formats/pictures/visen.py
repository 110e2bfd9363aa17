"""The ViSen prepositions (Ramisa, Wang et al. 2015), read only.

Twelve columns parted by tabs, with no header: caption, picture, preposition, trajector, landmark,
two category ids, two annotation ids, two boxes as `x-y-width-height`, and the picture's
`width-height`. An underscore stands for a space. Each row is a document such as "cup on table",
with two mentions, their regions and a spatial link.
"""

import re
from collections.abc import Iterator

import msgspec

from deixis.core import Document, EntityRecord, Image, LinkRecord, MentionRecord, Region
from deixis.formats.pictures import SPATIAL
from deixis.formats.source import Source

Box = tuple[float, float, float, float]

_COLUMNS = 12
_NUMBER = r"(\d{1,9}(?:\.\d*)?)"
_BOX = re.compile(f"(-?{_NUMBER[1:]}-(-?{_NUMBER[1:]}-{_NUMBER}-{_NUMBER}")
_SIZE = re.compile(r"([1-9]\d{0,8})-([1-9]\d{0,8})")


class Triple(msgspec.Struct, frozen=True, gc=False):
    """A trajector, such as "cup", that is "on" a landmark, such as "table".

    Attributes:
        trajector_box: `(x0, y0, x1, y1)` in pixels, as is `landmark_box`.
        size: The picture's width and height.
        image: The picture's name.
    """

    trajector: str
    preposition: str
    landmark: str
    trajector_box: Box
    landmark_box: Box
    size: tuple[float, float]
    image: str = ""


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each row."""
    for line, triple in read_triples(source):
        text = f"{triple.trajector} {triple.preposition} {triple.landmark}"
        spans = (0, len(triple.trajector)), (len(text) - len(triple.landmark), len(text))
        document = Document(
            text,
            images=(Image(0, triple.image, *map(int, triple.size)),),
            regions=(Region(0, 0, triple.trajector_box), Region(1, 0, triple.landmark_box)),
            mention_records=tuple(MentionRecord(i, i, (spans[i],), regions=(i,)) for i in (0, 1)),
            entity_records=(EntityRecord(0, triple.trajector), EntityRecord(1, triple.landmark)),
            link_records=(LinkRecord(0, 1, SPATIAL, triple.preposition),),
        )
        yield source.found(document, line)


def read_triples(source: Source) -> Iterator[tuple[int, Triple]]:
    """Yield each row's line and triple."""
    for number, line in source.filled_lines():
        cells = [cell.strip(' "') for cell in line.strip().split("\t")]
        if len(cells) != _COLUMNS or not all(cells[2:5]):
            raise source.error(f"a row needs {_COLUMNS} filled columns; part them by tabs", number)
        first, second, size = *map(_BOX.fullmatch, cells[9:11]), _SIZE.fullmatch(cells[11])
        if not (first and second and size):
            raise source.error(
                "write boxes as x-y-width-height, and the size as width-height", number
            )
        preposition, trajector, landmark = (cell.replace("_", " ") for cell in cells[2:5])
        extent = float(size[1]), float(size[2])
        yield (
            number,
            Triple(trajector, preposition, landmark, _box(first), _box(second), extent, cells[1]),
        )


def _box(match: re.Match[str]) -> Box:
    x, y, width, height = map(float, match.groups())
    return x, y, x + width, y + height
