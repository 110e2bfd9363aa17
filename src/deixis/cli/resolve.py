"""`deixis resolve`."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from deixis.cli import options
from deixis.core import Document, InputError


def resolve(
    sources: options.Sources = None,
    text: options.InlineText = None,
    output: options.Output = None,
    source_format: options.SourceFormat = None,
    target_format: options.TargetFormat = None,
    model: options.Model = "small",
    scheme: Annotated[
        str | None, typer.Option(help="ontonotes (the default), gum or litbank.")
    ] = None,
    threshold: Annotated[float, typer.Option(help="Make no link that scores below this.")] = 0.0,
    stream: Annotated[
        bool, typer.Option("--stream", help="Print Link and Append actions as text arrives.")
    ] = False,
    state: Annotated[
        Path | None, typer.Option(help="With --stream, a file to resume from and to save to.")
    ] = None,
    image: Annotated[
        Path | None, typer.Option(help="A picture that the text describes, to find boxes in.")
    ] = None,
    boxes: Annotated[
        Path | None, typer.Option(help="Your own boxes, to use instead of the detector's.")
    ] = None,
    device: options.Device = None,
    threads: options.Threads = None,
) -> None:
    """Find the chains of words that refer to the same thing."""
    from deixis import formats
    from deixis.api.resolver import Resolver
    from deixis.cli.chains import show_chains
    from deixis.cli.job import Job

    name = "-" if output is None else output
    chosen = formats.output_format(name, target_format)
    load = partial(
        Resolver, model, scheme=scheme, threshold=threshold, device=device, threads=threads
    )
    if stream or state:
        from deixis.cli.stream import follow

        if image or boxes or source_format or (sources and text) or (target_format and not output):
            raise InputError("a stream is one plain text; leave out --image, --from and --to")
        document = follow(load(), sources, text, state)
        if output is not None:
            formats.write(document, output, chosen)
        return
    job = Job(sources, text, source_format)
    documents, resolver = job.documents(), load()
    with job.output(name) as target, job.progress() as progress:
        results: Iterator[Document]
        if image or boxes:
            results = (resolver.resolve(d, image=image, boxes=boxes) for d in documents)
        else:
            results = resolver.pipe(documents, progress=progress)
        if output is None and target_format is None and sys.stdout.isatty():
            for document in results:
                sys.stdout.write(show_chains(document))
        else:
            formats.write(results, target, chosen)
