"""`deixis stats`: several corpora side by side."""

from pathlib import Path
from typing import Annotated

import typer

from deixis.cli.score import print_inconsistencies
from deixis.cli.tables import AsJson, label, print_json, print_table, wants_json

_EXAMPLES = 5


def stats(
    corpora: Annotated[list[Path], typer.Argument(help="Files or folders, a column for each.")],
    format: Annotated[
        str | None, typer.Option(help="The files' format, where it cannot be detected.")
    ] = None,
    objects: Annotated[
        bool,
        typer.Option("--objects", help="Add a column for object-based chains (same box)."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Count the mentions, entities and chains of corpora."""
    from deixis.api import scoring
    from deixis.metrics import inconsistencies

    read = {path: scoring.annotated_documents(path, format) for path in corpora}
    grounded = [p for p in read if any(m.regions for d in read[p] for m in d.mention_records)]
    columns = []
    for path, documents in read.items():
        columns.append({"corpus": str(path), **scoring.stats(documents).to_dict()})
        # With no grounded corpus at all, the first one raises the error that says so.
        if objects and (path in grounded or not grounded):
            figures = scoring.stats(scoring.object_based(documents)).to_dict()
            cases = [case.to_dict() for case in inconsistencies(documents)]
            columns.append(
                {"corpus": str(path), **figures, "based_on": "objects", "inconsistencies": cases}
            )
    if wants_json(as_json):
        for column in columns:
            print_json(column)
        return
    is_clear = len({path.name for path in read}) == len(read)
    titles = [
        (Path(c["corpus"]).name if is_clear else c["corpus"]) + ", object-based" * ("based_on" in c)
        for c in columns
    ]
    names = list(columns[0])[1:]
    print_table(["", *titles], ([label(name), *(c[name] for c in columns)] for name in names))
    for column in columns:
        print_inconsistencies(column.get("inconsistencies", ()), _EXAMPLES)
