"""A file or a pipe that is read line by line, after a look at its start."""

import codecs
import gzip
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from deixis.core import FormatError
from deixis.formats import files
from deixis.formats.json_values import about_record

_START_BYTES = 5
# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}


@contextmanager
def opened(path: str | None) -> Iterator[Arriving]:
    """Open a file, or standard input for None."""
    name = files.STANDARD_INPUT if path is None else path
    with files.reading(name):
        file = nullcontext(_unbuffered_input()) if path is None else Path(path).open("rb", 0)  # noqa: SIM115
    with file as raw:
        yield Arriving(raw, name, 0 if path is None else os.fstat(raw.fileno()).st_size)


def _unbuffered_input() -> IO[bytes]:
    # Python aborts at exit if another thread is waiting in standard input's own buffer.
    buffer = files.standard_input().buffer
    return getattr(buffer, "raw", buffer)


class Arriving(io.RawIOBase):
    """Keeps what it reads, so that even a pipe can start again, until it is read for good."""

    def __init__(self, file: IO[bytes], path: str, size: int) -> None:
        self._file, self._path, self._size = file, path, size
        self._kept, self._keeps = io.BytesIO(), True
        with files.reading(path):
            self.start = io.BufferedReader(self).read(_START_BYTES)

    def text(self) -> str:
        """All of it, for good."""
        files.check_size(self._size, self._path)
        self._rewind(for_good=True)
        return files.read_stream(self, self._path)

    def first_lines(self, longest: int | None = None) -> Iterator[str]:
        """Lines, or pieces of the `longest` length, that can be read again. Bad bytes are "�"."""
        return self._lines("replace", longest, for_good=False)

    def lines(self) -> Iterator[tuple[int, str | FormatError]]:
        """For good, each line that is not blank, or why it cannot be decoded, with its number."""
        is_unicode = False
        for number, line in enumerate(self._lines("surrogateescape", None, for_good=True), 1):
            try:
                is_unicode |= len(line.encode()) > len(line)
            except UnicodeEncodeError:
                yield number, self._not_utf8(line, number, is_unicode)
                continue
            # Files that were joined by `cat` each bring their own byte order mark.
            if filled := line.lstrip("\ufeff").strip():
                yield number, filled

    def _not_utf8(self, line: str, number: int, is_unicode: bool) -> str | FormatError:
        data = line.encode(errors="surrogateescape")
        text = None if is_unicode else files.decode(data)
        if text is None:
            return about_record(FormatError(files.NOT_TEXT, self._path, number), line)
        return text.strip()

    def _lines(self, errors: str, longest: int | None, *, for_good: bool) -> Iterator[str]:
        with files.reading(self._path):
            self._rewind(for_good=False)
            start = self._unpacked().read(_START_BYTES)
            encoding = next((e for marks, e in _MARKS.items() if start.startswith(marks)), None)
            self._rewind(for_good)
            text = io.TextIOWrapper(self._unpacked(), encoding or "utf-8-sig", errors)
            while line := text.readline(longest or files.MAX_BYTES + 1):
                files.check_size(len(line), self._path)
                yield line

    def _unpacked(self) -> Any:
        buffered = io.BufferedReader(self)
        return gzip.open(buffered) if self.start.startswith(files.GZIP_MAGIC) else buffered

    def _rewind(self, for_good: bool) -> None:
        self._kept.seek(0)
        self._keeps = not for_good

    def readinto(self, buffer: Any) -> int:
        data = self._kept.read(len(buffer))
        if not data:
            data = self._file.read(len(buffer))
            if self._keeps:
                self._kept.write(data)
                files.check_size(self._kept.tell(), self._path)
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open when a wrapper is dropped; `opened` closes the file."""
