"""The commands for events."""

import typer

app = typer.Typer()
