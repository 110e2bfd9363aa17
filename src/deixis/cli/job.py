"""What `resolve` and `rewrite` share: their input, their progress bar and their care for output."""

import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from deixis import formats
from deixis.api.limits import check_size
from deixis.cli.bursts import bursts
from deixis.cli.chains import printable
from deixis.cli.progress import character_bar
from deixis.core import Document, FormatError, InputError
from deixis.formats import files

if TYPE_CHECKING:
    from deixis.cli.resuming import Work

_SECONDS_TO_COUNT = 2.0
# If this many are bad before one is good, the fault lies in the command or the whole file.
_BAD_FROM_THE_START = 100


class Job:
    """The documents of one command. A bad file ends them early, and is reported last.

    Args:
        sources: Files and folders; by default standard input.
        text: A text to use instead.
        format: The format of the sources.
        field: Where the user's own records have their text.
        goes_on: Whether a bad record, or a bad file in a folder, is reported and left out. The
            exit code is then 2 all the same.
    """

    def __init__(
        self,
        sources: list[str] | None,
        text: str | None,
        format: str | None,
        *,
        field: str = "text",
        goes_on: bool = False,
    ) -> None:
        if text is not None and sources:
            raise InputError("both --text and a file are given; keep one")
        if text is None and not sources and sys.stdin is not None and sys.stdin.isatty():
            raise InputError('there is no input; name a file, pipe one in, or give --text "…"')
        self._sources, self._text, self._format = sources or ["-"], text, format
        self._field, self._goes_on = field, goes_on
        self._error: FormatError | None = None
        self._good = self._bad = 0
        self._is_read = False

    def documents(self) -> Iterator[Document]:
        """Read the first document now, so that a wrong name fails before a model loads."""
        documents = self._fit(self._read(self._refuse))
        first = next(documents, None)
        if first is None and self._bad:
            raise typer.Exit(2)
        return iter(()) if first is None else chain([first], self._until_error(documents))

    def _has_pipe(self) -> bool:
        paths = map(Path, self._sources)
        return self._text is None and not all(path.is_file() or path.is_dir() for path in paths)

    def _read(self, on_error: Callable[[FormatError], None]) -> Iterator[Document]:
        if self._text is not None:
            yield Document(self._text)
            return
        for source in self._sources:
            yield from formats.iter_documents(
                source, self._format, field=self._field, on_error=on_error
            )

    def _fit(self, documents: Iterator[Document]) -> Iterator[Document]:
        for document in documents:
            try:
                check_size(
                    len(document.text), f"record {document.id!r}" if document.id else "a text"
                )
            except InputError as error:
                place = formats.origin(document)
                self._refuse(FormatError(str(error), *((place.path, place.line) if place else ())))
                continue
            self._good += 1
            yield document

    def _refuse(self, error: FormatError) -> None:
        if not self._goes_on:
            raise error
        self._bad += 1
        # Not `typer.echo`, which would write past the progress bar's hold on standard error.
        sys.stderr.write(printable(f"deixis: {error} (left out)\n"))
        if self._bad == _BAD_FROM_THE_START and not self._good:
            raise InputError(f"the first {self._bad} records are all bad; check --from and --field")

    def _until_error(self, documents: Iterator[Document]) -> Iterator[Document]:
        try:
            yield from documents
        except FormatError as error:
            self._error = error
        self._is_read = True

    def progress(self) -> AbstractContextManager[Callable[[int], None] | None]:
        """A bar for the whole input."""
        return character_bar("Resolving", self._characters() if sys.stderr.isatty() else 0)

    def _characters(self) -> int | None:
        """Reading twice costs little beside resolving. None for a pipe or a vast corpus."""
        if self._has_pipe():
            return None
        total, deadline = 0, time.monotonic() + _SECONDS_TO_COUNT
        with suppress(FormatError):
            for document in self._read(lambda _: None):
                total += len(document.text)
                if time.monotonic() > deadline:
                    return None
        return total

    @contextmanager
    def results(
        self, name: str, documents: Iterable[Document], work: Work, *settings: Any
    ) -> Iterator[tuple[Iterator[Document], str]]:
        """Do the work, and give its results and where to write them.

        Work for a file or a folder is kept until that is written, so that a rerun goes on.

        Args:
            name: The output.
            documents: Those of this job.
            work: Gives a result for each document, and takes `progress`.
            *settings: The model, and whatever else decides a result. Without, nothing is kept.
        """
        path = Path(name)
        is_stream = name == "-" or (path.exists() and not (path.is_file() or path.is_dir()))
        journal = None
        with self.progress() as progress:
            results: Iterator[Document]
            if is_stream:
                runs = bursts(documents) if self._has_pipe() else [documents]
                results = chain.from_iterable(work(run, progress=progress) for run in runs)
            elif settings and self._text is None:
                from deixis.cli.resuming import Journal, fingerprint

                journal = Journal(name, fingerprint(*settings))
                results = journal.run(documents, work, progress)
            else:
                results = iter(list(work(documents, progress=progress)))
            with self.output(name) as target:
                yield results, target
                if journal and self._error is None:
                    journal.path.unlink(missing_ok=True)

    @contextmanager
    def output(self, name: str) -> Iterator[str]:
        """Where to write. After bad input, the results never replace earlier ones."""
        target = Path(name).resolve()
        is_one_file = target.is_file() and files.extension(name) not in (".ann", ".mmax")
        has_failed = bool(self._error or self._bad)
        # A single file can be set aside until the input has turned out to be good.
        is_at_risk = has_failed or (is_one_file and not self._is_read)
        if name == "-" or not (is_at_risk and _holds_something(target)):
            yield name
            self._end("")
            return
        partial = _free_name(target)
        yield str(partial) + "/" * target.is_dir()
        shutil.copymode(target, partial)
        results = "results so far" if self._error else "the rest"
        self._end(f" ({name} is unchanged; {results} are in {partial.name})")
        partial.replace(target)

    def _end(self, note: str) -> None:
        if error := self._error:
            raise FormatError(error.problem + note, error.path, error.line)
        if self._bad == 1 and not note:
            raise typer.Exit(2)
        if self._bad:
            raise InputError(f"left out {self._bad:,} of {self._good + self._bad:,} records{note}")


def _holds_something(path: Path) -> bool:
    return path.is_file() or (path.is_dir() and any(path.glob("[!.]*")))


def _free_name(target: Path) -> Path:
    partial = target.with_name(f"partial-{target.name}")
    return _free_name(partial) if partial.exists() else partial
