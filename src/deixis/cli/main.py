"""The entry point: registers the commands and turns errors into one line and an exit code."""

import io
import sys
import warnings

import typer

from deixis.cli import dialogue, events, pages, recipes, serve, vision
from deixis.cli.convert import convert
from deixis.cli.evaluate import evaluate
from deixis.cli.resolve import resolve
from deixis.cli.rewrite import rewrite
from deixis.cli.score import score
from deixis.cli.stats import stats
from deixis.cli.train import train
from deixis.core import DeixisError, DeixisWarning

app = typer.Typer(
    help="Find out what words refer to.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (resolve, rewrite, score, stats, convert, evaluate, train):
    app.command()(command)
for group in (dialogue, events, recipes, vision, pages, serve):
    app.add_typer(group.app)


def main() -> None:
    """Run the command line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Text goes out as it came in, whatever the locale and the platform's line ends.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    warnings.simplefilter("default", DeixisWarning)
    warnings.formatwarning = lambda message, *_, **__: f"deixis: warning: {message}\n"
    try:
        app(prog_name="deixis")
    except DeixisError as error:
        typer.echo(f"deixis: {error}", err=True)
        sys.exit(2)
