"""Files as text: decoding, gzip, the size limit, folders and atomic output."""

import codecs
import gzip
import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, TextIO, cast

from deixis.core import FormatError

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

AnyPath = str | os.PathLike[str]

STANDARD_STREAM = "-"
STANDARD_INPUT = "<stdin>"
MAX_BYTES = 512 * 2**20
NOT_TEXT = "this is not text in a known encoding; save it as plain UTF-8"
GZIP_MAGIC = b"\x1f\x8b"

_CHUNK_BYTES = 2**20
# Control characters, or what UTF-8's accents and quotation marks become when one byte is damaged.
_NOT_WINDOWS_TEXT = re.compile(r"[\x00-\x08\x0e-\x19]|Ã[\xa1-\xbf]|â€")


def extension(path: AnyPath) -> str:
    """The extension in lower case, looking through `.gz`."""
    return PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix


def without_extension(name: str) -> str:
    """A name less its `.gz` and its extension."""
    name = name[:-3] if name.lower().endswith(".gz") else name
    return name.removesuffix(PurePath(name).suffix)


def read_text(path: AnyPath) -> str:
    """The text of a file, with its line ends as they are and no byte order mark."""
    with reading(path), Path(path).open("rb") as file:
        check_size(os.fstat(file.fileno()).st_size, path)
        return read_stream(file, path)


def standard_input() -> TextIO:
    """Standard input, which a parent process may have closed."""
    if sys.stdin is None:
        raise FormatError("standard input is closed; name a file", STANDARD_INPUT)
    return sys.stdin


def standard_output() -> TextIO:
    """Standard output as UTF-8 with line ends as given, whatever the locale."""
    if not hasattr(sys.stdout, "buffer"):  # A notebook's takes only text.
        return sys.stdout
    sys.stdout.flush()
    return cast(TextIO, codecs.getwriter("utf-8")(sys.stdout.buffer))


def read_stream(file: IO[bytes] | io.RawIOBase, path: AnyPath) -> str:
    """The rest of an open file, as `read_text` gives it."""
    with reading(path):
        data = _read_within_limit(file, path)
        if data.startswith(GZIP_MAGIC):
            with gzip.open(io.BytesIO(data)) as unpacked:
                data = _read_within_limit(unpacked, path)
    text = decode(data)
    if text is None:
        raise FormatError(NOT_TEXT, path)
    return text


def decode(data: bytes) -> str | None:
    """Unicode or Windows-1252 as text; None for anything else."""
    # Importing the decoder would be a tenth of a command's start.
    with suppress(UnicodeDecodeError):
        text = data.decode("utf-8-sig")
        return None if "\0" in text else text
    decoded = _decoder()(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    is_unicode = encoding.startswith("utf") and not decoded.contains_replacement_characters
    is_windows = encoding == "windows-1252" and not _NOT_WINDOWS_TEXT.search(text)
    return None if text and ("\0" in text or not (is_unicode or is_windows)) else text


@cache
def _decoder() -> type[UnicodeDammit]:
    import logging

    from bs4.dammit import UnicodeDammit

    # Without a handler, Python would print what the decoder logs.
    logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())
    return UnicodeDammit


def _read_within_limit(file: IO[bytes] | io.RawIOBase | gzip.GzipFile, path: AnyPath) -> bytes:
    data = io.BytesIO()
    while chunk := file.read(_CHUNK_BYTES):
        data.write(chunk)
        check_size(data.tell(), path)
    return data.getvalue()


def check_size(size: int, path: AnyPath) -> None:
    """Refuse more text than is held at once."""
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES // 2**20} MiB"
        raise FormatError(f"more than {limit} of text; split it into a folder of files", path)


@contextmanager
def reading(path: AnyPath) -> Iterator[None]:
    """Turn a failure to read into a `FormatError`."""
    try:
        yield
    except UnicodeError as error:
        raise FormatError(NOT_TEXT, path) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError("the gzip data is damaged or cut short; copy it again", path) from error
    except FileNotFoundError as error:
        raise FormatError("no such file or folder; check the name", path) from error
    except OSError as error:
        problem = f"cannot read it ({error.strerror}); check the path and its permissions"
        raise FormatError(problem, path) from error


def list_files(folder: Path, above: frozenset[Path] = frozenset()) -> list[Path]:
    """Every file below a folder that is not hidden, in sorted order."""
    files = []
    with reading(folder):
        if folder.resolve() in above:
            raise FormatError("this link leads back to a folder above it; remove it", folder)
        for path in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
            if path.is_dir():
                files += list_files(path, above | {folder.resolve()})
            elif path.is_file():
                files.append(path)
            else:
                raise FormatError("a broken link or a device; move it out of the folder", path)
    return files


@contextmanager
def writing(path: AnyPath) -> Iterator[None]:
    """Turn a failure to write into a `FormatError`."""
    try:
        yield
    except BrokenPipeError:
        # The reader has all it wants, as with `| head`; the command line ends quietly on this.
        raise
    except FileNotFoundError as error:
        raise FormatError("its folder does not exist; create it first", path) from error
    except OSError as error:
        problem = f"cannot write it ({error.strerror}); check the path, permissions and free space"
        raise FormatError(problem, path) from error
    except UnicodeEncodeError as error:
        problem = f"{error.object[error.start]!a} cannot be written as {error.encoding}; remove it"
        raise FormatError(problem, path) from error


@contextmanager
def atomic_output(path: AnyPath) -> Iterator[TextIO]:
    """Open a UTF-8 text file that takes the place of `path` only if the block ends well.

    Line ends are written as given, and a name that ends in `.gz` is compressed.

    Raises:
        FormatError: If the file cannot be written. What was at `path` is then untouched.
    """
    with writing(path), replacing(Path(path)) as file, ExitStack() as stack:
        if os.fspath(path).lower().endswith(".gz"):
            # No name and no time in the header, so the same text gives the same bytes.
            packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
            yield stack.enter_context(io.TextIOWrapper(packed, "utf-8", newline=""))
        else:
            yield stack.enter_context(
                open(file.fileno(), "w", encoding="utf-8", newline="", closefd=False)
            )


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden folder whose files move into `folder`, new or not, only if the block ends well."""
    with writing(folder):
        target = Path(os.path.realpath(folder))
        stage = _temporary(target if target.exists() else target.parent)
        try:
            stage.mkdir()
            yield stage
            if target.exists():
                _merge(stage, target)
            else:
                stage.rename(target)
        except FormatError as error:
            if error.path is None or not Path(error.path).is_relative_to(stage):
                raise
            raise FormatError(
                error.problem, folder / Path(error.path).relative_to(stage)
            ) from error
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def _merge(stage: Path, folder: Path) -> None:
    moves = {
        path: Path(os.path.realpath(folder / path.relative_to(stage)))
        for path in stage.rglob("*")
        if path.is_file()
    }
    for path, target in moves.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        _inherit_mode(path, target)
    for path, target in moves.items():
        shutil.move(path, target)


def _temporary(folder: Path) -> Path:
    return folder / f".deixis-{os.urandom(8).hex()}.tmp"


def _inherit_mode(new: Path, old: Path) -> None:
    if old.is_dir():
        raise FormatError("this is a folder; move it, or choose another name", old)
    if old.exists():
        if not os.access(old, os.W_OK):
            raise FormatError("the file is read-only; choose another name", old)
        shutil.copymode(old, new)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """As `atomic_output`, for bytes."""
    if path.exists() and not path.is_file():
        # A pipe or a device cannot be replaced; a folder fails here with the system's message.
        with path.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    temporary = _temporary(target.parent)
    try:
        with temporary.open("xb") as file:
            _inherit_mode(temporary, path)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
