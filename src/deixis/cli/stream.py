"""`deixis resolve --stream`: actions out as text comes in."""

import codecs
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import typer

from deixis.api.resolver import Resolver
from deixis.cli.chains import colour_of, style
from deixis.core import Document, FormatError
from deixis.core.actions import Action, Link
from deixis.formats.files import STANDARD_INPUT, read_text, standard_input, writing

_CHUNK_BYTES = 4096


def follow(
    resolver: Resolver, sources: list[str] | None, text: str | None, state: Path | None
) -> Document:
    """Print the actions for one text, and return it resolved. `state` is resumed and saved."""
    stream = resolver.stream(state if state and state.exists() else None)
    if state:
        # Fails now, and not at the end, if the place cannot be written.
        stream.save(state)
    for scrap in _scraps(sources or ["-"]) if text is None else [text]:
        _show(stream.feed(scrap))
    _show(stream.flush())
    if state:
        stream.save(state)
    return stream.document


def _scraps(sources: list[str]) -> Iterator[str]:
    for source in sources:
        if source == "-":
            yield from _arriving()
        else:
            yield from read_text(source).splitlines(keepends=True)


def _arriving() -> Iterator[str]:
    """Standard input as it comes. A first interrupt ends the text, so that all of it is saved."""

    def end_input(number: int, _: object) -> None:
        os.dup2(os.open(os.devnull, os.O_RDONLY), descriptor)
        signal.signal(number, signal.SIG_DFL)

    descriptor = standard_input().fileno()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end_input)
    chunks = iter(lambda: os.read(descriptor, _CHUNK_BYTES), b"")
    refusal = FormatError("a stream must be UTF-8; convert it, or name the file", STANDARD_INPUT)
    try:
        for scrap in codecs.iterdecode(chunks, "utf-8-sig"):
            if "\0" in scrap:
                raise refusal
            yield scrap
    except UnicodeDecodeError as error:
        raise refusal from error


def _show(actions: Iterable[Action]) -> None:
    with writing("<stdout>"):
        for action in actions:
            typer.echo(_for_reading(action) if sys.stdout.isatty() else msgspec.json.encode(action))


def _for_reading(action: Action) -> str:
    chain = style(f"[{action.entity}]", colour_of(action.entity), bold=True)
    words = repr(action.mention.text)
    return (
        f"{chain} {words} → {action.antecedent.text!r}"
        if isinstance(action, Link)
        else f"{chain} {words}"
    )
