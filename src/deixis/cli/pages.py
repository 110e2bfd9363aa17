"""The commands for pages."""

import typer

app = typer.Typer()
