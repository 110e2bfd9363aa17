"""Reads files that are known to hold conversations, and so can be recognised more boldly."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from deixis.core import Document
from deixis.formats import files
from deixis.formats.registry import FORMATS, by_name, recognise
from deixis.formats.source import Source
from deixis.formats.transcripts.table import find_header
from deixis.formats.transcripts.webvtt import TIMING

_ALIASES = {
    "text": "script",
    "txt": "script",
    "csv": "turns-csv",
    "tsv": "turns-csv",
    "vtt": "webvtt",
    "json": "messages",
}


def read_transcripts(path: files.AnyPath, format: str | None = None) -> Iterator[Document]:
    """Yield the conversations of a file, a folder or standard input ("-").

    Corpus formats that name their speakers are read too.
    """
    named = format and by_name(_ALIASES.get(format.lower(), format)).name
    for source in _sources(path):
        name = named or _recognise(source)
        documents = list(FORMATS[name].module.read(replace(source, format=name)))
        if not any(document.text for document in documents):
            source.leave_out("a file with no turns", 1)
        for document in documents:
            if document.text and not any(segment.speaker for segment in document.segments):
                raise source.error(
                    f"{document.id or 'a document'} names no speakers; give a transcript"
                )
            yield document


def _sources(path: files.AnyPath) -> Iterator[Source]:
    if path == files.STANDARD_STREAM:
        name = files.STANDARD_INPUT
        yield Source(files.read_stream(files.standard_input().buffer, name), name, "text")
        return
    for file in files.list_files(Path(path)) if Path(path).is_dir() else [Path(path)]:
        yield Source(files.read_text(file), str(file), "text", file.name)


def _recognise(source: Source) -> str:
    name = recognise(source.text, source.path).name
    if name == "text-jsonl":
        return "messages"
    if name != "text":
        return name
    if any(map(TIMING.match, source.lines()[:3])):
        return "webvtt"
    return (
        "turns-csv"
        if files.extension(source.path) in (".csv", ".tsv") or find_header(source)
        else "script"
    )
