"""`deixis rewrite`."""

import json
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

import typer

from deixis import formats
from deixis.cli import options
from deixis.cli.chains import printable
from deixis.cli.job import Job
from deixis.core import Document, InputError
from deixis.core.rewriting import OffsetMap, RewriteOptions
from deixis.formats.files import writing

if TYPE_CHECKING:
    from deixis.api.resolver import Resolver

# A document as it was read, its new text, and the map between the two.
_Result = tuple[Document, str, OffsetMap]
_RECORDS = ("text-jsonl", "parquet")


def rewrite(
    sources: options.Sources = None,
    text: options.InlineText = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", help="A file, or a folder (ending in /) for a file each."),
    ] = None,
    source_format: options.SourceFormat = None,
    target_format: Annotated[
        Literal["text", "jsonl"] | None,
        typer.Option("--to", help="By default text, or jsonl for JSON Lines with a text field."),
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
    """Replace pronouns by what they refer to. A file that has chains is rewritten by those."""

    @cache
    def resolver() -> "Resolver":
        from deixis.api.resolver import Resolver

        return Resolver(model, device=device, threads=threads)

    name = "-" if output is None else output
    if not target_format and formats.files.extension(name) in (".jsonl", ".ndjson"):
        target_format = "jsonl"
    if formats.files.extension(name) == ".parquet":
        raise InputError("rewrite gives text or JSON Lines; end the output's name in .jsonl")
    settings = vars(RewriteOptions(min_score=min_score, nouns=nouns))
    job = Job(sources, text, source_format, goes_on=True)
    documents = job.documents()
    with job.output(name) as target, job.progress() as progress:
        results = (
            (original, *resolved.rewrite(offsets=True, **settings))
            for burst in job.bursts(documents)
            for original, resolved in _with_chains(burst, resolver, progress)
        )
        if target.endswith(("/", os.sep)) or Path(target).is_dir():
            _write_folder(results, Path(target))
        else:
            _write_file(results, target, target_format)


def _with_chains(
    documents: Iterable[Document],
    resolver: "Callable[[], Resolver]",
    progress: Callable[[int], None] | None,
) -> Iterator[tuple[Document, Document]]:
    originals: deque[Document] = deque()

    def remember(document: Document) -> Document:
        originals.append(document)
        return document

    for has_chains, run in groupby(documents, lambda document: bool(document.mention_records)):
        kept = map(remember, run)
        for resolved in kept if has_chains else resolver().pipe(kept, progress=progress):
            yield originals.popleft(), resolved


def _format(document: Document) -> str:
    origin = formats.origin(document)
    return origin.format if origin else "text"


def _write_file(results: Iterable[_Result], name: str, format: str | None) -> None:
    on_terminal = name == "-" and sys.stdout.isatty()
    opened: AbstractContextManager[TextIO] = (
        nullcontext(sys.stdout) if name == "-" else formats.atomic_output(name)
    )
    with writing(name), opened as file:
        separator = ""
        for document, text, offsets in results:
            if format == "jsonl" or (format is None and _format(document) in _RECORDS):
                text = _record(document, text, offsets, with_offsets=format == "jsonl")
            if on_terminal:
                text = printable(text)
            if on_terminal or not formats.origin(document):
                text = text.removesuffix("\n") + "\n"
            file.write(separator + text)
            file.flush()
            separator = "" if text.endswith("\n") else "\n"


def _record(document: Document, text: str, offsets: OffsetMap, *, with_offsets: bool) -> str:
    record = {"id": document.id} if document.id else {}
    record |= {**document.metadata, "text": text}
    pairs = [{"new": new, "old": old} for new, old in zip(offsets.new, offsets.old, strict=True)]
    # A field of the user's own is never overwritten.
    extra = {"replacements": pairs} if with_offsets and "replacements" not in record else {}
    return json.dumps(record | extra, ensure_ascii=False) + "\n"


def _write_folder(results: Iterable[_Result], folder: Path) -> None:
    written: set[Path] = set()
    for document, text, _ in results:
        # Only a plain file's id is its name; any other id could lead out of the folder.
        if _format(document) != "text" or not document.id:
            raise InputError(
                "only plain text files can be written to a folder; name an output file"
            )
        path = folder / document.id
        if path in written:
            raise InputError(f"two inputs are both named {document.id}; give their common folder")
        written.add(path)
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        with formats.atomic_output(path) as file:
            file.write(text)
