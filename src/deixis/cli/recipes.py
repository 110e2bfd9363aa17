"""The commands for recipes."""

import typer

app = typer.Typer()
