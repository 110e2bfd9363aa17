"""Prints figures: tables on a terminal, JSON elsewhere."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, even on a terminal.")]


def wants_json(as_json: bool) -> bool:
    """Whether JSON was asked for, or the output is not a terminal."""
    return as_json or not sys.stdout.isatty()


def print_json(value: Mapping[str, Any]) -> None:
    """Print one line of JSON."""
    typer.echo(json.dumps(value))


def print_figures(title: str, rows: Mapping[str, Mapping[str, object]]) -> None:
    """Print named rows of named figures. A row may lack some."""
    columns = list({column: None for row in rows.values() for column in row})
    print_table(
        [title, *map(label, columns)],
        ([label(name), *(row.get(column, "") for column in columns)] for name, row in rows.items()),
    )


def print_table(header: list[str], rows: Iterable[Iterable[object]], figures: bool = True) -> None:
    """Print a table whose cells are never read as markup. Figures are aligned to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, header_style="bold")
    table.add_column(Text(_cell(header[0])), style="cyan", overflow="fold")
    for name in header[1:]:
        table.add_column(Text(_cell(name)), justify="right" if figures else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console().print(table)


def print_signature(signature: str) -> None:
    """Print a signature on one line, so that it can be copied."""
    typer.secho(signature, dim=True)


def label(name: str) -> str:
    """The name of a figure, as it is written in papers."""
    return _LABELS.get(name, name.replace("_", " "))


def _cell(value: object) -> str:
    match value:
        case None:
            return "–"
        case float():
            return f"{value:,.2f}"
        case int():
            return f"{value:,}"
        case (low, high):
            return f"{_cell(low)} to {_cell(high)}"
    # Control characters in a corpus must not drive the terminal.
    return "".join(letter if letter.isprintable() else " " for letter in str(value))


_LABELS = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "conll": "CoNLL",
    "f1": "F1",
    "interval": "95% interval",
}
