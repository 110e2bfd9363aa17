"""The commands for dialogue."""

import typer

from deixis.cli.dialogue import memory
from deixis.cli.dialogue.chat import chat

app = typer.Typer()
app.command()(chat)
app.add_typer(memory.app, name="memory")
