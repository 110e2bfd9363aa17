"""A file's text, and where in it each document was found."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deixis.core import DeixisWarning, Document, FormatError


@dataclass(frozen=True)
class Origin:
    """Where a document was read from, for messages.

    Attributes:
        path: The file as the caller named it.
        line: The line on which the document starts, from 1.
        format: The name of the file's format.
        annotated: False if the file has no place for coreference, as with plain text.
    """

    path: str
    line: int
    format: str
    annotated: bool
    token_lines: Sequence[int] = ()

    def token_line(self, index: int) -> int:
        """The line of a token; the document's own line if tokens have no line each."""
        return (
            self.token_lines[min(index, len(self.token_lines) - 1)]
            if self.token_lines
            else self.line
        )


def origin(document: Document) -> Origin | None:
    """Where a document was read from; None if it was built, copied or unpickled instead."""
    return vars(document).get("_origin")


@dataclass(frozen=True)
class Source:
    """What a reader is given.

    Attributes:
        path: The file as the caller named it.
        name: The file's name, or its path within the folder being read; None on standard input.
        default_id: The id of a document that does not name itself.
        strict: Whether a flaw that could be stepped over is an error.
        line: Set if `text` is one JSON record of the file: the line on which it starts.
        text_field: Where a user's own records have their text.
    """

    text: str
    path: str
    format: str
    name: str | None = None
    default_id: str | None = None
    strict: bool = True
    line: int | None = None
    text_field: str = "text"

    def lines(self) -> list[str]:
        """The lines, without their ends. `str.splitlines` would also cut at U+2028 and U+0085."""
        text = self.text
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text.split("\n")

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number."""
        return ((number, line) for number, line in enumerate(self.lines(), 1) if line.strip())

    def error(self, problem: str, line: int | None = None) -> FormatError:
        return FormatError(problem, self.path, line)

    def flaw(self, problem: str, line: int) -> None:
        """Report a faulty annotation that the reader can do without."""
        if self.strict:
            raise self.error(problem, line)
        self.leave_out(problem, line)

    def leave_out(self, problem: str, line: int) -> None:
        """Warn that an annotation is not read."""
        warnings.warn(f"{self.error(problem, line)} (left out)", DeixisWarning, stacklevel=2)

    def found(
        self, document: Document, line: int, token_lines: Sequence[int] = (), annotated: bool = True
    ) -> Document:
        """Note a document's place outside its fields, so it is neither compared nor written."""
        vars(document)["_origin"] = Origin(self.path, line, self.format, annotated, token_lines)
        return document
