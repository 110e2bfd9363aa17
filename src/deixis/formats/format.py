"""The description of a format."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Literal


@dataclass(frozen=True)
class Format:
    """A format and the module that handles it.

    Every module has `read(source)`, which yields documents. One that writes a "stream" has
    `write(documents, losses)`, which yields text. One that writes "files" for each document has
    `files(document, stem, losses)`, `PROJECT_FILES`, `EDITABLE_FILES` and `parts(mains, paths)`.

    Attributes:
        extensions: How the names of its files end.
        signature: A pattern for the start of a file.
        annotated: Whether it can hold coreference.
    """

    name: str
    module_name: str
    extensions: tuple[str, ...] = ()
    signature: str | None = None
    output: Literal["stream", "files"] | None = None
    annotated: bool = True

    @property
    def module(self) -> ModuleType:
        return import_module(f"deixis.formats.{self.module_name}")
