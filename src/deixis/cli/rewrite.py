"""`deixis rewrite`."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TextIO

import typer

from deixis import formats
from deixis.cli import options
from deixis.cli.chains import printable
from deixis.cli.job import Job
from deixis.core import Document, InputError
from deixis.core.rewriting import OffsetMap, RewriteOptions
from deixis.formats import files

if TYPE_CHECKING:
    from deixis.api.resolver import Resolver

_RECORDS = ("text-jsonl", "text-csv", "parquet")


class _Result(NamedTuple):
    """A rewritten document. `format` is that of its file, and `fields` its other fields."""

    id: str | None
    text: str
    offsets: OffsetMap
    format: str | None
    fields: dict[str, Any]


def rewrite(
    sources: options.Sources = None,
    text: options.InlineText = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", help="A file, or a folder (ending in /) for a file each."),
    ] = None,
    source_format: options.SourceFormat = None,
    field: options.Field = "text",
    target_format: Annotated[
        Literal["text", "jsonl"] | None,
        typer.Option("--to", help="By default text, or jsonl for records and tables."),
    ] = None,
    min_score: Annotated[
        float, typer.Option(help="Leave a pronoun alone if its score is below this.")
    ] = RewriteOptions.min_score,
    nouns: Annotated[
        bool, typer.Option("--nouns", help='Also replace "the company" by its name.')
    ] = False,
    model: options.Model = "small",
    device: options.Device = None,
    threads: options.Threads = None,
) -> None:
    """Replace pronouns by what they refer to. A file that has chains is rewritten by those.

    If a run with -o is interrupted, the same command goes on where it stopped.
    """

    @cache
    def resolver() -> Resolver:
        from deixis.api.resolver import Resolver

        return Resolver(model, device=device, threads=threads)

    def with_chains(
        documents: Iterable[Document], progress: Callable[[int], None] | None
    ) -> Iterator[Document]:
        for has_chains, run in groupby(documents, lambda document: bool(document.mention_records)):
            work = iter if has_chains else partial(resolver().pipe, progress=progress)
            yield from work(run)

    name = "-" if output is None else output
    if not target_format and files.extension(name) in (".jsonl", ".ndjson"):
        target_format = "jsonl"
    if files.extension(name) in (".parquet", ".csv", ".tsv") and target_format != "text":
        raise InputError("rewrite gives text or JSON Lines; end the output's name in .jsonl")
    settings = vars(RewriteOptions(min_score=min_score, nouns=nouns))
    job = Job(sources, text, source_format, field=field, goes_on=True)
    to_folder = name.endswith(("/", os.sep)) or Path(name).is_dir()
    documents = (_labelled(document, to_folder) for document in job.documents())
    if to_folder:
        with files.writing(name):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
    with job.results(name, documents, with_chains, model, "rewrite") as (resolved, target):
        results = (
            _Result(d.id, *d.rewrite(offsets=True, **settings), **d.metadata) for d in resolved
        )
        if to_folder:
            _write_folder(results, Path(target))
        else:
            _write_file(results, target, target_format, field)


def _labelled(document: Document, to_folder: bool) -> Document:
    """Put the format in the metadata, since a result does not know where it was read from."""
    format = origin.format if (origin := formats.origin(document)) else None
    # Only a plain file's id is its name; any other id could lead out of the folder.
    if to_folder and (format != "text" or not document.id):
        raise InputError("only plain text files can be written to a folder; name an output file")
    return document.replace(metadata={"format": format, "fields": document.metadata})


def _write_file(results: Iterable[_Result], name: str, format: str | None, field: str) -> None:
    on_terminal = name == "-" and sys.stdout.isatty()
    opened: AbstractContextManager[TextIO] = (
        nullcontext(sys.stdout) if name == "-" else formats.atomic_output(name)
    )
    with files.writing("<stdout>" if name == "-" else name), opened as file:
        separator = ""
        for result in results:
            text = result.text
            if format == "jsonl" or (format is None and result.format in _RECORDS):
                text = _record(result, field, with_offsets=format == "jsonl")
            if on_terminal:
                text = printable(text)
            if on_terminal or not result.format:
                text = text.removesuffix("\n") + "\n"
            file.write(separator + text)
            file.flush()
            separator = "" if text.endswith("\n") else "\n"


def _record(result: _Result, field: str, *, with_offsets: bool) -> str:
    has_own_id = any(name.lower() == "id" for name in result.fields)
    record: dict[str, Any] = {"id": result.id} if result.id and not has_own_id else {}
    record |= {**result.fields, field: result.text}
    # A field of the user's own is never overwritten.
    if with_offsets and "replacements" not in record:
        spans = zip(result.offsets.new, result.offsets.old, strict=True)
        record["replacements"] = [{"new": new, "old": old} for new, old in spans]
    return json.dumps(record, ensure_ascii=False) + "\n"


def _write_folder(results: Iterable[_Result], folder: Path) -> None:
    with files.staged(folder) as stage:
        for result in results:
            path = stage / str(result.id)
            if path.exists():
                raise InputError(f"two inputs are both named {result.id}; give their common folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            with formats.atomic_output(path) as file:
                file.write(result.text)
