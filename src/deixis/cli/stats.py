"""`deixis stats`: several corpora side by side."""

from pathlib import Path
from typing import Annotated

import typer

from deixis.cli.tables import AsJson, label, print_json, print_table, wants_json


def stats(
    corpora: Annotated[list[Path], typer.Argument(help="Files or folders, a column for each.")],
    format: Annotated[
        str | None, typer.Option(help="The files' format, where it cannot be detected.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Count the mentions, entities and chains of corpora."""
    from deixis.api import scoring

    columns = {str(path): scoring.stats(path, format=format).to_dict() for path in corpora}
    if wants_json(as_json):
        for name, figures in columns.items():
            print_json({"corpus": name, **figures})
        return
    names = [path.name for path in dict.fromkeys(corpora)]
    figures = next(iter(columns.values()))
    print_table(
        ["", *(names if len(set(names)) == len(names) else columns)],
        ([label(name), *(column[name] for column in columns.values())] for name in figures),
    )
