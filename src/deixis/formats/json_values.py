"""Finds the records in a JSON or JSON Lines file, and tells which format they follow."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from deixis.core import FormatError
from deixis.formats.source import Source

NATIVE_MARK = "deixis"
Clusters = list[list[tuple[int, int]]]
CLUSTER_FIELDS = ("predicted_clusters", "clusters")

_FIRST_LINE = re.compile(r"\s*+([^\r\n]*)")
_BYTE = re.compile(r" \(byte (\d+)\)")
_ID = re.compile(r'"(?:id|doc_key)"\s*:\s*("(?:[^"\\]|\\.){0,200}"|-?\d{1,200})')


class _Named(msgspec.Struct):
    id: str | int | None = None
    doc_key: str | int | None = None


def records(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the line and the JSON of each line, each item of an array, or the one object."""
    if source.line is not None:
        yield source.line, source.text
        return
    match = _FIRST_LINE.match(source.text)
    first = match[1].rstrip() if match else ""
    if first.startswith("["):
        yield from items(decode(source.text, list[msgspec.Raw], source, 1), source.text, 1)
    elif first.endswith(("{", "[", ",")):
        yield 1, source.text
    else:
        yield from source.filled_lines()


def items(values: Iterable[msgspec.Raw], text: str, line: int) -> Iterator[tuple[int, str]]:
    """Yield the line and the JSON of values that lie in `text`, which starts on `line`."""
    searched = counted = 0
    for value in values:
        item = bytes(value).decode()
        start = text.index(item, searched)
        line += text.count("\n", counted, start)
        searched, counted = start + len(item), start
        yield line, item


def decode[T](text: str, shape: type[T], source: Source, line: int) -> T:
    """Decode JSON that starts on `line`."""
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.ValidationError as error:
        raise invalid(error, source, line) from error
    except msgspec.DecodeError as error:
        place = _BYTE.search(str(error))
        before = text.encode()[: int(place[1])] if place else text.rstrip().encode()
        cause = _BYTE.sub("", str(error)).removeprefix("JSON is malformed: ").lower()
        if rest := text.encode()[len(before) :][:20].decode(errors="ignore").strip():
            cause += f" at {rest!r}"
        problem = f"this is not valid JSON ({cause}); correct it, or name the file's real format"
        raise source.error(problem, line + before.count(b"\n")) from error
    except RecursionError as error:
        raise source.error("the JSON nests too deeply; flatten it", line) from error


def invalid(error: msgspec.ValidationError, source: Source, line: int) -> FormatError:
    """The error for well-formed JSON of the wrong shape."""
    return source.error(f"{error}; see docs/formats.md for the fields of {source.format}", line)


def about_record(error: FormatError, record: str) -> FormatError:
    """The error with the record's id, which is looked for even in broken JSON."""
    try:
        named = msgspec.json.decode(record, type=_Named)
        name = named.doc_key if named.id is None else named.id
    except ValueError, RecursionError:
        name = (match := _ID.search(record)) and match[1].strip('"')
    if name is None:
        return error
    return FormatError(f"record {str(name)[:200]!r}: {error.problem}", error.path, error.line)


def is_object(line: str) -> bool:
    """Whether a line is one whole JSON object."""
    try:
        msgspec.json.decode(line, type=dict[str, msgspec.Raw])
    except ValueError, RecursionError:
        return False
    return True


def encode(value: object) -> str:
    """One line of JSON."""
    try:
        return msgspec.json.encode(value).decode()
    except TypeError as error:
        raise FormatError(f"{error}; keep only JSON values in a document's metadata") from error
    except RecursionError as error:
        raise FormatError("a document's metadata nests too deeply; flatten it") from error


def json_dialect(source: Source) -> str:
    """The name of the format that a file's first record follows."""
    line, text = next(records(source), (1, ""))
    if not text:
        return source.format
    record = decode(text, dict[str, Any], source, line)
    if record.get("format") == NATIVE_MARK and "version" in record:
        return "json" if "documents" in record else "jsonl"
    has_clusters = any(_fits(record.get(name), Clusters) for name in CLUSTER_FIELDS)
    only_words = "text" not in record and ("sentences" in record or "tokens" in record)
    return "clusters" if has_clusters or only_words else "text-jsonl"


def _fits(value: object, shape: Any) -> bool:
    try:
        msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return False
    return True
