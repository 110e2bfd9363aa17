"""The entry point: registers the commands and turns errors into one line and an exit code."""

import sys
import warnings

import typer

from deixis.cli.convert import convert
from deixis.cli.evaluate import evaluate
from deixis.cli.score import score
from deixis.cli.stats import stats
from deixis.core import DeixisError, DeixisWarning

app = typer.Typer(
    help="Find out what words refer to.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(score)
app.command()(stats)
app.command()(convert)
app.command()(evaluate)


def main() -> None:
    """Run the command line."""
    warnings.simplefilter("default", DeixisWarning)
    warnings.formatwarning = lambda message, *_, **__: f"deixis: warning: {message}\n"
    try:
        app(prog_name="deixis")
    except DeixisError as error:
        typer.echo(f"deixis: {error}", err=True)
        sys.exit(2)
