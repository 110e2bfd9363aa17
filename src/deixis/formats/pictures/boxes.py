"""A user's own boxes, from Python values or from a file.

A box is `(x0, y0, x1, y1)` in pixels, or a mapping with such a `box` and perhaps a `label`. The
corners may also be named, as `x0, y0, x1, y1`, as `xmin, ymin, xmax, ymax`, or as `x, y, width,
height`. A file is JSON or JSON Lines of these, or a table with those columns.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta

from deixis.core import FormatError, InputError, Region
from deixis.formats.files import read_text
from deixis.formats.json_values import decode, records
from deixis.formats.source import Source
from deixis.formats.table import rows

type Boxes = str | os.PathLike[str] | Iterable[Sequence[Any] | Mapping[str, Any] | Region]

MAX_BOXES = 2000
# No picture is this many pixels wide.
LARGEST = 10**7
Corner = Annotated[float, Meta(gt=-LARGEST, lt=LARGEST)]
Extent = Annotated[float, Meta(ge=0, lt=LARGEST)]
# A table's header is looked for among this many characters.
_HEAD = 10_000
_SIZED = ("x", "y", "width", "height")
_CORNERS = (
    ("x0", "y0", "x1", "y1"),
    ("x1", "y1", "x2", "y2"),
    ("xmin", "ymin", "xmax", "ymax"),
    _SIZED,
)
_LABELS = ("label", "name", "class", "category")


def read_boxes(boxes: Boxes) -> list[Region]:
    """Check boxes, and number them from 0 as regions of the picture with the id 0."""
    path = os.fspath(boxes) if isinstance(boxes, str | os.PathLike) else None
    if path is not None:
        values: Iterable[tuple[int, Any]] = _values(Source(read_text(path), path, "boxes"))
    elif isinstance(boxes, Iterable) and not isinstance(boxes, Mapping):
        values = enumerate(boxes)
    else:
        raise InputError("give boxes as a file, or as a list of (x0, y0, x1, y1) or of mappings")
    regions: list[Region] = []
    for place, value in values:
        try:
            if len(regions) == MAX_BOXES:
                raise ValueError(f"there are more than {MAX_BOXES:,} boxes; keep the likeliest")
            regions.append(_region(len(regions), value))
        except ValueError as error:
            if path is None:
                raise InputError(f"box {place}: {error}") from error
            raise FormatError(str(error), path, place) from error
    return regions


def _values(source: Source) -> Iterable[tuple[int, Any]]:
    if source.text.lstrip().startswith(("[", "{")):
        return ((line, decode(text, object, source, line)) for line, text in records(source))
    words = set(re.findall(r"\w+", _plain(source.text[:_HEAD])))
    columns = next(filter(words.issuperset, _CORNERS), _CORNERS[0])
    return rows(source, columns, "name the corners x0, y0, x1 and y1")


def _plain(name: object) -> str:
    return str(name).lower().replace("_", "")


def _region(number: int, value: Any) -> Region:
    label = None
    if isinstance(value, Region):
        label, value = value.label, value.box
    elif isinstance(value, Mapping):
        value = {_plain(name): cell for name, cell in value.items()}
        label = next((value[name] for name in _LABELS if name in value), None)
        value = value.get("box", value)
    if not isinstance(label, str | None):
        raise ValueError(f"the label {label!r} is not a string; give a word such as 'dog'")
    names = None
    if isinstance(value, Mapping):
        names = next((names for names in _CORNERS if all(name in value for name in names)), None)
        if names is None:
            raise ValueError("it has no 'box', nor x0, y0, x1 and y1; add them")
        value = [value[name] for name in names]
    try:
        x0, y0, x1, y1 = map(float, () if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError) as error:
        remedy = "give x0, y0, x1, y1, each written like 1200.5"
        raise ValueError(f"{str(value)[:60]} is not four numbers; {remedy}") from error
    box = (x0, y0, x0 + x1, y0 + y1) if names == _SIZED else (x0, y0, x1, y1)
    if not all(abs(corner) < LARGEST for corner in box):
        raise ValueError(f"{box} lies in no picture; give pixels")
    if box[2] <= x0 or box[3] <= y0:
        raise ValueError(f"{box} is empty; give x0, y0, x1, y1 with x0 < x1 and y0 < y1")
    return Region(number, 0, box, (label or "").strip() or None)
