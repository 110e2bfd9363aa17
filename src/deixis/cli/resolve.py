"""`deixis resolve`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deixis.cli import options
from deixis.cli.vision import print_regions
from deixis.core import InputError

if TYPE_CHECKING:
    from deixis.integrations.ray_data import RayResolver


def resolve(
    sources: options.Sources = None,
    text: options.InlineText = None,
    output: options.Output = None,
    source_format: options.SourceFormat = None,
    field: options.Field = "text",
    target_format: options.TargetFormat = None,
    model: options.Model = "small",
    scheme: options.Scheme = None,
    threshold: options.Threshold = 0.0,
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
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on a Ray cluster: its HOST:PORT, or auto."),
    ] = None,
    device: options.Device = None,
    threads: options.Threads = None,
) -> None:
    """Find the chains of words that refer to the same thing.

    If a run with -o is interrupted, the same command goes on where it stopped.
    """
    from deixis import formats
    from deixis.api.resolver import Resolver
    from deixis.cli.chains import show_chains
    from deixis.cli.job import Job

    name = "-" if output is None else output
    chosen = formats.output_format(name, target_format)
    load = partial(
        Resolver, model, scheme=scheme, threshold=threshold, device=device, threads=threads
    )
    if ray is not None and (stream or state or image or boxes):
        raise InputError("--ray takes plain documents; leave out --stream, --image and --boxes")
    if stream or state:
        from deixis.cli.stream import follow

        if image or boxes or source_format or (sources and text) or (target_format and not output):
            raise InputError("a stream is one plain text; leave out --image, --from and --to")
        document = follow(load(), sources, text, state)
        if output is not None:
            formats.write(document, output, chosen)
        return
    job = Job(sources, text, source_format, field=field, goes_on=True)
    documents, stdout = job.documents(), sys.stdout
    resolver = load() if ray is None else _on_ray(ray, model, scheme, threshold, device, threads)
    if isinstance(resolver, Resolver) and (image or boxes):
        ground = partial(resolver.resolve, image=image, boxes=boxes)
        outcome = job.results(name, documents, lambda some, progress: map(ground, some))
    else:
        outcome = job.results(name, documents, resolver.pipe, model, scheme, threshold)
    with outcome as (results, target):
        if output is None and target_format is None and stdout.isatty():
            for document in results:
                sys.stdout.write(show_chains(document))
                if image or boxes:
                    print_regions(document)
        elif name == "-":
            formats.write_stream(results, stdout, chosen)
        else:
            formats.write(results, target, chosen)


def _on_ray(address: str, *settings: Any) -> RayResolver:
    from deixis.integrations.ray_data import RayResolver, connect

    resolver = RayResolver(*settings)
    if not sys.stdout.isatty():
        # Until the process ends, Ray may print news of a worker's death among the results.
        sys.stdout = sys.stderr
    connect(address)
    return resolver
