"""The commands for serve."""

import typer

app = typer.Typer()
