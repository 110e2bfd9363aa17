"""Reads documents from a file, a folder or standard input."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from deixis.core import Corpus, Document, FormatError
from deixis.formats import files
from deixis.formats.files import STANDARD_INPUT, STANDARD_STREAM, AnyPath
from deixis.formats.registry import FORMATS, by_extension, by_name, recognise
from deixis.formats.source import Source


def read(path: AnyPath, format: str | None = None, *, strict: bool = True) -> Corpus:
    """Read every document of a file or a folder. The arguments are those of `iter_documents`."""
    return Corpus(tuple(iter_documents(path, format, strict=strict)))


def iter_documents(
    source: AnyPath, format: str | None = None, *, strict: bool = True
) -> Iterator[Document]:
    """Yield documents one by one, so those before a fault arrive before its error.

    Args:
        source: A file, a folder (read recursively, in sorted order), or "-" for standard input.
        format: A key of `FORMATS`; by default each file's content and extension decide.
        strict: If false, a faulty annotation such as an unclosed bracket is left out with a
            warning instead of being an error.

    Raises:
        FormatError: If a file is missing, binary, too large or malformed.
    """
    for file in _sources(source, format):
        yield from FORMATS[file.format].module.read(replace(file, strict=strict))


def detect_format(path: AnyPath) -> str:
    """The name of the format in which a file, or a folder's first file, would be read."""
    return next(_sources(path, None)).format


def _sources(source: AnyPath, format: str | None) -> Iterator[Source]:
    if format:
        by_name(format)
    path = os.fspath(source)
    if path == STANDARD_STREAM:
        text = files.read_standard_input()
        yield Source(text, STANDARD_INPUT, recognise(text, STANDARD_INPUT, format).name)
    elif not path:
        raise FormatError("the file name is empty; name a file or a folder")
    elif os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)
        for file in _document_files(Path(path)):
            name = _printable(file.relative_to(path).as_posix())
            yield _source(str(file), format, name, files.without_extension(name))
    else:
        yield _source(path, format, _printable(Path(path).name), None)


def _source(path: str, format: str | None, name: str, default_id: str | None) -> Source:
    text = files.read_text(path)
    return Source(text, path, recognise(text, path, format).name, name, default_id)


def _printable(name: str) -> str:
    """A file name that can be written out even if its bytes are not UTF-8."""
    return name.encode(errors="replace").decode()


def _document_files(folder: Path) -> list[Path]:
    """A folder's files, less those that another file's reader opens, such as brat's `.txt`."""
    paths = files.list_files(folder)
    if not paths:
        raise FormatError("this folder has no files; check the name", folder)
    for format in FORMATS.values():
        if format.output == "files":
            mains = {path for path in paths if by_extension(path.name) is format}
            if mains:
                parts = format.module.parts(mains, paths)
                paths = [path for path in paths if path not in parts]
    return paths
