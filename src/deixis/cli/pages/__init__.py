"""The commands for pages: `deixis view` and `deixis annotate`."""

import typer

from deixis.cli.pages import annotate, view

app = typer.Typer()
app.command()(view.view)
app.command()(annotate.annotate)
