"""The options that several commands share."""

from typing import Annotated

import typer

Sources = Annotated[
    list[str] | None, typer.Argument(help="Files or folders; by default standard input.")
]
InlineText = Annotated[
    str | None, typer.Option("--text", "-t", help="A text to use instead of a file.")
]
SourceFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help="text, text-jsonl, jsonl, json, conll, corefud, clusters, brat, mmax2, ua, gap or "
        "winobias. By default the content decides.",
    ),
]
TargetFormat = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        help="jsonl, json, conll, corefud, clusters, brat or mmax2. "
        "By default the output's extension decides.",
    ),
]
Output = Annotated[
    str | None, typer.Option("--output", "-o", help="Where to write; by default standard output.")
]
Model = Annotated[str, typer.Option(help="small, large or a model's folder.")]
Device = Annotated[
    str | None, typer.Option(help="cpu or cuda. By default torch takes a GPU where there is one.")
]
Threads = Annotated[int | None, typer.Option(help="How many cores to use; by default all.")]
