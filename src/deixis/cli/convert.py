"""`deixis convert`."""

from typing import Annotated

import typer

from deixis.cli import options


def convert(
    source: Annotated[str, typer.Argument(help="A file, a folder, or - for standard input.")],
    target: Annotated[
        str | None, typer.Argument(help="Where to write; by default standard output.")
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="Another way to give the target.")
    ] = None,
    source_format: options.SourceFormat = None,
    target_format: options.TargetFormat = None,
    lenient: Annotated[
        bool,
        typer.Option(
            "--lenient", help="Warn of a faulty annotation, such as an unclosed bracket, and go on."
        ),
    ] = False,
) -> None:
    """Convert documents from one coreference format to another."""
    from deixis import formats
    from deixis.core import InputError

    if target is not None and output is not None:
        raise InputError(f"both {target} and {output} are named as the target; keep one")
    formats.convert(
        source,
        next((path for path in (target, output) if path is not None), "-"),
        source_format=source_format,
        target_format=target_format,
        strict=not lenient,
    )
