"""`deixis resolve`."""

import sys
from typing import Annotated

import typer

from deixis.cli import options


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
    job = Job(sources, text, source_format)
    documents = job.documents()
    resolver = Resolver(model, scheme=scheme, threshold=threshold, device=device, threads=threads)
    with job.output(name) as target, job.progress() as progress:
        results = resolver.pipe(documents, progress=progress)
        if output is None and target_format is None and sys.stdout.isatty():
            for document in results:
                sys.stdout.write(show_chains(document))
        else:
            formats.write(results, target, chosen)
