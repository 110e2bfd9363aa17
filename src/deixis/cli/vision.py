"""The commands for vision."""

import typer

app = typer.Typer()
