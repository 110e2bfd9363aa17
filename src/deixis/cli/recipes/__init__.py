"""`deixis recipe`."""

from typing import Annotated, Literal

import typer

from deixis.cli import options
from deixis.core import InputError

app = typer.Typer()

_QUESTIONS, _NAMES = "Questions", "Names from a language model"


@app.command()
def recipe(
    sources: options.Sources = None,
    text: options.InlineText = None,
    output: options.Output = None,
    source_format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help="text, json-ld, cooklang or another. By default the content decides.",
        ),
    ] = None,
    target_format: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help="jsonl, json, dot, mermaid, cutl, or steps (each rewritten to stand alone). "
            "By default the output's extension decides.",
        ),
    ] = None,
    contents: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="What is in this?", rich_help_panel=_QUESTIONS),
    ] = None,
    step: Annotated[
        int | None,
        typer.Option(min=1, help="What is in it after this step?", rich_help_panel=_QUESTIONS),
    ] = None,
    history: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="What happened to this?", rich_help_panel=_QUESTIONS),
    ] = None,
    unused: Annotated[
        bool,
        typer.Option(
            "--unused", help="Which listed ingredients are never used?", rich_help_panel=_QUESTIONS
        ),
    ] = False,
    namer: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="A Hugging Face model to run here, or the endpoint's.",
            rich_help_panel=_NAMES,
        ),
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="An OpenAI-compatible API. Its key is read from DEIXIS_API_KEY.",
            rich_help_panel=_NAMES,
        ),
    ] = None,
    coarse: Annotated[bool, typer.Option("--coarse", help="Type links as CuI or CuT.")] = False,
    scheme: Annotated[
        Literal["cutl", "reciperef"],
        typer.Option(help="reciperef links the written mentions alone."),
    ] = "cutl",
    model: Annotated[str | None, typer.Option(help="A folder with a model for recipes.")] = None,
    threads: options.Threads = None,
) -> None:
    """Follow the food through a recipe: its events, hidden results and their relations."""
    from deixis.api.recipes import EndpointNamer, HubNamer, Tracker
    from deixis.cli.job import Job
    from deixis.cli.recipes import printing

    if endpoint and not namer:
        raise InputError("--endpoint needs the name of one of its models; add --namer MODEL")
    questions = printing.Questions(contents, step, history, unused)
    name = "-" if output is None else output
    chosen = printing.choose_format(name, target_format, questions, scheme)
    job = Job(sources, text, source_format)
    documents = job.documents()
    naming = namer and (EndpointNamer(endpoint, namer) if endpoint else HubNamer(namer))
    tracker = Tracker(model, scheme=scheme, namer=naming or None, threads=threads)
    recipes = printing.tracked(tracker, documents, keep=not (namer or model or scheme != "cutl"))
    with job.output(name) as target:
        printing.write(recipes, target, chosen, questions, coarse=coarse)
