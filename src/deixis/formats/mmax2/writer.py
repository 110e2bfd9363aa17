"""Writes one document of an MMAX2 project."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape

from deixis.core import Document, Span
from deixis.formats.grid import Grid
from deixis.formats.losses import Losses
from deixis.formats.mmax2.project import DECLARATION
from deixis.formats.mmax2.reader import STRUCTURE

_HOLDS = (
    "tokens",
    "sentences",
    "speakers",
    "discontinuous mentions",
    "minimal spans",
    "mention attributes",
    "entity types",
)
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_ATTRIBUTE_NAME = re.compile(r"(?!(?i:xml))[A-Za-z_][A-Za-z0-9_.-]*")


def files(document: Document, stem: str, losses: Losses) -> tuple[str, dict[str, str]]:
    """The text of the `.mmax` file, and the files that go with it."""
    losses.check(document, _HOLDS)
    grid = Grid(document, losses)
    grid.check_spacing()
    words = (
        f'<word id="word_{i}">{_escape(word, losses)}</word>'
        for i, word in enumerate(grid.words, 1)
    )
    sentences = (
        {"span": _span([(sentence.start, sentence.stop)])}
        | ({"speaker": segment.speaker} if segment.speaker else {})
        for segment, sentence in grid.sentences
    )
    main = (
        f"{DECLARATION}<mmax_project>\n<words>{escape(stem)}_words.xml</words>\n"
        "<keyactions></keyactions>\n<gestures></gestures>\n</mmax_project>\n"
    )
    return main, {
        f"Basedata/{stem}_words.xml": _xml("words", "", words),
        f"Markables/{stem}_coref_level.xml": _level("coref", _mentions(grid), losses),
        f"Markables/{stem}_sentence_level.xml": _level("sentence", sentences, losses),
    }


def _mentions(grid: Grid) -> Iterator[dict[str, str]]:
    numbers = grid.entity_numbers()
    sizes = Counter(mention.record.entity for mention in grid.mentions)
    types = {entity.id: entity.type for entity in grid.document.entity_records}
    for mention in grid.mentions:
        record = mention.record
        values = {
            "span": _span(mention.ranges),
            "coref_class": f"set_{numbers[record.entity]}" if sizes[record.entity] > 1 else "empty",
            "min_ids": _span(grid.cover(record.minimal)),
            "entity_type": types[record.entity],
        }
        attributes = {
            name: value
            for name, value in record.attributes.items()
            if _ATTRIBUTE_NAME.fullmatch(name) and name not in STRUCTURE
        }
        if len(attributes) < len(record.attributes):
            grid.losses.add("some mention attributes")
        yield {name: value for name, value in values.items() if value} | attributes


def _span(ranges: Iterable[Span]) -> str:
    return ",".join(
        f"word_{stop}" if stop == first + 1 else f"word_{first + 1}..word_{stop}"
        for first, stop in ranges
    )


def _level(name: str, markables: Iterable[dict[str, str]], losses: Losses) -> str:
    lines = []
    for number, values in enumerate(markables, 1):
        attributes = " ".join(f'{key}="{_escape(value, losses)}"' for key, value in values.items())
        lines.append(f'<markable id="markable_{number}" {attributes} mmax_level="{name}"/>')
    return _xml("markables", f' xmlns="www.eml.org/NameSpaces/{name}"', lines)


def _xml(root: str, attributes: str, lines: Iterable[str]) -> str:
    opening = f'{DECLARATION}<!DOCTYPE {root} SYSTEM "{root}.dtd">\n<{root}{attributes}>'
    return "\n".join([opening, *lines, f"</{root}>\n"])


def _escape(value: str, losses: Losses) -> str:
    return escape(losses.altered("control characters", value, _NOT_XML.sub("\ufffd", value)))
