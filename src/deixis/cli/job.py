"""What `resolve` and `rewrite` share: their input, their progress bar and their care for output."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from deixis import formats
from deixis.core import Document, FormatError, InputError

_CHARACTERS_WORTH_A_BAR = 100_000


class Job:
    """The documents of one command. Bad input ends them early, and is reported last."""

    def __init__(self, sources: list[str] | None, text: str | None, format: str | None) -> None:
        if text is not None and sources:
            raise InputError("both --text and a file are given; keep one")
        if text is None and not sources and sys.stdin is not None and sys.stdin.isatty():
            raise InputError('there is no input; name a file, pipe one in, or give --text "…"')
        self._sources, self._text, self._format = sources or ["-"], text, format
        self._error: FormatError | None = None

    def documents(self) -> Iterator[Document]:
        """Read the first document now, so that a wrong name fails before a model loads."""
        documents = self._read()
        first = next(documents, None)
        return iter(()) if first is None else chain([first], self._until_error(documents))

    def _read(self) -> Iterator[Document]:
        if self._text is not None:
            yield Document(self._text)
            return
        for source in self._sources:
            yield from formats.iter_documents(source, self._format)

    def _until_error(self, documents: Iterator[Document]) -> Iterator[Document]:
        try:
            yield from documents
        except FormatError as error:
            self._error = error

    @contextmanager
    def progress(self) -> Iterator[Callable[[int], None] | None]:
        """On a terminal and for long work, a bar that advances by characters."""
        total = self._characters() if sys.stderr.isatty() else 0
        if total is not None and total < _CHARACTERS_WORTH_A_BAR:
            yield None
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True, soft_wrap=True)
        with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
            task = bar.add_task("Resolving", total=total)
            yield lambda characters: bar.advance(task, characters)

    def _characters(self) -> int | None:
        """Reading twice costs little beside resolving. A pipe can be read only once."""
        paths = map(Path, self._sources)
        if self._text is None and not all(path.is_file() or path.is_dir() for path in paths):
            return None
        total = 0
        with suppress(FormatError):
            for document in self._read():
                total += len(document.text)
        return total

    @contextmanager
    def output(self, name: str) -> Iterator[str]:
        """Where to write. After bad input, the results so far never replace an earlier file."""
        target = Path(name).resolve()
        if name == "-" or not target.is_file() or target.suffix.lower() in (".ann", ".mmax"):
            yield name
            if self._error:
                raise self._error
            return
        partial = _free_name(target)
        yield str(partial)
        if error := self._error:
            problem = f"{error.problem} ({name} is unchanged; results so far are in {partial.name})"
            raise FormatError(problem, error.path, error.line)
        shutil.copymode(target, partial)
        partial.replace(target)


def _free_name(target: Path) -> Path:
    partial = target.with_name(f"partial-{target.name}")
    return _free_name(partial) if partial.exists() else partial
