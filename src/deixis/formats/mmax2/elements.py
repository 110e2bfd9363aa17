"""Reads XML as a flat list of elements that know their line, fetching and expanding nothing."""

from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from deixis.core import FormatError
from deixis.formats.files import read_text


@dataclass
class Element:
    """An element, with the text directly inside it."""

    name: str
    attributes: dict[str, str]
    path: Path
    line: int
    text: str = ""

    def error(self, problem: str) -> FormatError:
        return FormatError(problem, self.path, self.line)


def read_elements(path: Path, text: str | None = None) -> list[Element]:
    """The elements of a file, in order. `text` saves reading it again."""
    parser = expat.ParserCreate()
    elements: list[Element] = []
    inside: list[Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        elements.append(Element(name, attributes, path, parser.CurrentLineNumber))
        inside.append(elements[-1])

    def add_text(data: str) -> None:
        inside[-1].text += data

    def refuse_entity(name: str, *_: object) -> None:
        raise FormatError(
            f"the XML entity {name!r} is not expanded; write its text in its place",
            path,
            parser.CurrentLineNumber,
        )

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: inside.pop()
    parser.CharacterDataHandler = add_text
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(read_text(path) if text is None else text, True)
    except expat.ExpatError as error:
        problem = f"this is not valid XML ({expat.ErrorString(error.code)}); correct it"
        raise FormatError(problem, path, error.lineno) from error
    return elements
