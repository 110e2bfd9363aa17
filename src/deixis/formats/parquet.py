"""Parquet: a row for each record, read and written a few at a time.

A table with the columns `format` and `version` holding "deixis" and a number is Deixis's own. Its
other columns are the fields of native JSON as nested types, null where they have their default,
with `metadata` as a JSON string. Any other table holds text records. A row's line is its number.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import msgspec
from msgspec import inspect

from deixis.core import Document, FormatError, MissingExtraError
from deixis.formats import files, native, text_records
from deixis.formats.json_values import NATIVE_MARK, about_record, encode
from deixis.formats.source import Source

try:
    import pyarrow as pa
    from pyarrow import parquet as pq
except ModuleNotFoundError as error:
    raise MissingExtraError("parquet") from error

_ROWS_READ = 64
_BUFFER_BYTES = 2**20
_GROUP_BYTES = 16 * 2**20
_SCALARS = {inspect.IntType: pa.int64(), inspect.FloatType: pa.float64()}


def rows(file: Source) -> Iterator[Source | FormatError]:
    """Yield each row as a JSON record, or else why it cannot be one."""
    number = 0
    for batch in _batches(file):
        for index in range(len(batch)):
            number += 1
            yield _record(batch.slice(index, 1), replace(file, line=number))


def read(source: Source) -> Iterator[Document]:
    """Yield the document of a record that `rows` made."""
    is_native = source.text.startswith(f'{{"format":"{NATIVE_MARK}","version":')
    return (native if is_native else text_records).read(source)  # type: ignore[no-any-return]


def _batches(file: Source) -> Iterator[Any]:
    if file.path == files.STANDARD_INPUT or not Path(file.path).is_file():
        raise file.error("Parquet cannot be read from a pipe; name the file")
    try:
        # Without a buffer a whole row group is held, and that can be the whole file.
        with (
            Path(file.path).open("rb") as data,
            pq.ParquetFile(data, buffer_size=_BUFFER_BYTES, pre_buffer=False) as table,
        ):
            names = table.schema_arrow.names
            if file.text_field not in names:
                raise file.error(text_records.no_text("the table", names, file.text_field))
            for batch in table.iter_batches(_ROWS_READ, use_threads=False):
                # Python's own times cannot hold nanoseconds.
                columns = [
                    c.cast(pa.string()) if pa.types.is_timestamp(c.type) else c for c in batch
                ]
                yield pa.record_batch(columns, batch.schema.names)
    except (pa.ArrowException, OSError) as error:
        raise file.error("this is not Parquet, or it is damaged; copy it again") from error


def _record(row: Any, source: Source) -> Source | FormatError:
    try:
        (fields,) = row.to_pylist()
        if isinstance(text := fields[source.text_field], bytes):
            fields[source.text_field] = text.decode()
        if fields.get("format") == NATIVE_MARK and "version" in fields:
            fields = {"format": NATIVE_MARK, "version": fields["version"]} | _stored(fields)
        return replace(source, text=msgspec.json.encode(fields, enc_hook=str).decode())
    except (ValueError, TypeError, OverflowError) as error:
        problem = f"a value cannot be read ({error}); correct it, or remove the row"
        with suppress(KeyError, ValueError, FormatError):
            name = encode({"id": row["id"][0].as_py()})
            return about_record(source.error(problem, source.line), name)
        return source.error(problem, source.line)


def _stored(value: Any) -> Any:
    """A value of Deixis's own table, as native JSON has it."""
    if isinstance(value, list):
        return [_stored(item) for item in value]
    if not isinstance(value, dict):
        return value
    mappings = {"metadata": msgspec.json.decode, "attributes": dict}
    return {k: mappings.get(k, _stored)(v) for k, v in value.items() if v is not None}  # type: ignore[operator]


def write_table(documents: Iterable[Document], file: IO[bytes]) -> None:
    """Write Deixis's own table."""
    marks = {"format": pa.string(), "version": pa.int64()}
    schema = pa.schema([*marks.items(), *_arrow_type(inspect.type_info(Document))])
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group, size = [], 0
        for document in documents:
            group.append(_row(document, schema))
            # Each of a row's arrays takes memory of its own, however little it holds.
            size += group[-1].nbytes + 2**14
            if size >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _row(document: Document, schema: Any) -> Any:
    fields = msgspec.json.decode(encode(document))
    fields |= {"format": NATIVE_MARK, "version": native.VERSION}
    if document.metadata:
        fields["metadata"] = encode(document.metadata)
    try:
        return pa.RecordBatch.from_pylist([fields], schema)
    except (pa.ArrowException, OverflowError) as error:
        raise FormatError(f"Parquet cannot hold a value ({error}); write jsonl") from error


def _arrow_type(kind: inspect.Type) -> Any:
    match kind:
        case inspect.StructType(fields=fields):
            return pa.struct([(field.encode_name, _arrow_type(field.type)) for field in fields])
        case inspect.UnionType(types=types):
            return _arrow_type(types[0])
        case inspect.VarTupleType(item_type=item) | inspect.TupleType(item_types=(item, *_)):
            return pa.list_(_arrow_type(item))
        case inspect.DictType(value_type=inspect.StrType()):
            return pa.map_(pa.string(), pa.string())
    return _SCALARS.get(type(kind), pa.string())
