"""The commands for dialogue."""

import typer

app = typer.Typer()
