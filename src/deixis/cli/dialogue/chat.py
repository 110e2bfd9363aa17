"""`deixis chat`."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from deixis.cli import options
from deixis.cli.dialogue.memory import protect
from deixis.cli.tables import AsJson, wants_json
from deixis.core import Document, InputError
from deixis.formats.files import standard_input

if TYPE_CHECKING:
    from deixis.api.dialogue import Conversation
    from deixis.dialogue import Turn


def chat(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="Transcripts or folders of them, oldest first; by default standard input."
        ),
    ] = None,
    memory: Annotated[
        str | None,
        typer.Option(
            "--memory", "-m", help="The file that remembers. Without one, nothing is kept."
        ),
    ] = None,
    present: Annotated[
        list[str] | None,
        typer.Option(help="Someone who listens, even in silence. Repeat it for more."),
    ] = None,
    date: Annotated[
        datetime | None, typer.Option(help="When the transcripts were spoken; by default now.")
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Answer each 'Name: text' line of a pipe as it arrives.")
    ] = False,
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="Write each conversation as a document.")
    ] = None,
    source_format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help="script, messages, webvtt or csv. By default the content decides.",
        ),
    ] = None,
    target_format: options.TargetFormat = None,
    as_json: AsJson = False,
    model: options.Model = "small",
    threads: options.Threads = None,
) -> None:
    """Work out who is meant in conversations, from transcripts or as you type."""
    from deixis import formats
    from deixis.api.dialogue import Conversation
    from deixis.api.resolver import Resolver
    from deixis.cli.dialogue.display import print_turn
    from deixis.cli.dialogue.typed import converse
    from deixis.dialogue import Memory

    if live and sources:
        raise InputError("both --live and a file are given; keep one")
    is_typed = not sources and (standard_input().isatty() or live)
    is_written = output is not None or target_format is not None
    chosen = formats.output_format(output or "-", target_format) if is_written else None
    protect(memory, output)
    # All input is read first, so that a bad file leaves the memory as it was.
    paths = () if is_typed else sources or ["-"]
    transcripts = [d for path in paths for d in _read(path, source_format)]
    is_shown = not is_written or (is_typed and output not in (None, "-"))
    show = partial(print_turn, as_json=wants_json(as_json)) if is_shown else lambda *_: None
    resolver = Resolver(model, threads=threads)
    with Memory(memory) as remembered:
        start = partial(Conversation, remembered, present=present or (), resolver=resolver)
        finished = (
            [converse(start(), show)] if is_typed else _replay(transcripts, start, date, show)
        )
        if is_written:
            formats.write(
                (c.document.replace(id=name) for name, c in finished), output or "-", chosen
            )
        else:
            for _ in finished:
                pass


def _read(path: str, format: str | None) -> Iterator[Document]:
    from deixis.api.dialogue import checked_turn
    from deixis.formats.transcripts.reading import read_transcripts
    from deixis.formats.transcripts.turns import turns_of

    for transcript in read_transcripts(path, format):
        for number, turn in enumerate(turns_of(transcript), 1):
            try:
                checked_turn(*turn)
            except InputError as error:
                raise InputError(f"{transcript.id or path}, turn {number}: {error}") from error
        yield transcript


def _replay(
    transcripts: list[Document],
    start: Callable[[], Conversation],
    date: datetime | None,
    show: Callable[[Conversation, Turn], None],
) -> Iterator[tuple[str | None, Conversation]]:
    from deixis.formats.transcripts.turns import turns_of

    for transcript in transcripts:
        conversation = start()
        for turn in conversation.follow(turns_of(transcript), time=date):
            show(conversation, turn)
        yield transcript.id, conversation
