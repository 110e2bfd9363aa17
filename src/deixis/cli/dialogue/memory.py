"""`deixis memory`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import typer

from deixis.cli import options
from deixis.cli.chains import printable
from deixis.cli.tables import AsJson, print_json, print_table, wants_json
from deixis.core import FormatError, InputError

if TYPE_CHECKING:
    from deixis.dialogue import Memory, Profile

app = typer.Typer(
    help="Look at and edit what conversations have left in a memory.", no_args_is_help=True
)

File = Annotated[str, typer.Argument(help="The memory's file.")]
_WHO = 'An identity, a name, or a description such as "Ana\'s brother".'


@app.command("list")
def list_entities(
    file: File,
    known_to: Annotated[str | None, typer.Option(help="Only what this person has heard.")] = None,
    circle: Annotated[
        Literal["inner", "outer"] | None, typer.Option(help="Only this circle.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the people and things, the most mentioned first."""
    with _open(file) as memory:
        profiles = memory.entities(known_to=known_to, circle=circle)
    if wants_json(as_json):
        for profile in profiles:
            print_json(msgspec.to_builtins(profile))
        return
    rows = ((p.name, _also(p), p.mentions, p.circle, p.identity) for p in profiles)
    print_table(["name", "also", "mentions", "circle", "identity"], rows, figures=False)


@app.command()
def show(
    file: File, who: Annotated[str, typer.Argument(help=_WHO)], as_json: AsJson = False
) -> None:
    """Show all that is known of one entity, with the turns that mention it."""
    with _open(file) as memory:
        profile, turns = memory.get(who), memory.turns(who)
    fields = msgspec.to_builtins(profile)
    if wants_json(as_json):
        print_json({**fields, "turns": msgspec.to_builtins(turns)})
        return
    fields["relations"] = tuple(relation.text for relation in profile.relations)
    rows = (
        (key.replace("_", " "), ", ".join(v) if isinstance(v, tuple) else v)
        for key, v in fields.items()
    )
    print_table(
        [profile.name, ""], (row for row in rows if row[1] and row[0] != "name"), figures=False
    )
    said = ((turn.conversation, turn.time[:10], turn.speaker, turn.text) for turn in turns)
    print_table(["conversation", "date", "speaker", "turn"], said, figures=False)


@app.command()
def add(
    file: File,
    name: Annotated[
        str, typer.Argument(help="Its name. If someone has it already, they get the facts.")
    ],
    nickname: Annotated[list[str] | None, typer.Option(help="Repeat it for more.")] = None,
    relation: Annotated[list[str] | None, typer.Option(help='Such as "Ana\'s brother".')] = None,
    gender: Literal["female", "male"] | None = None,
    type: Annotated[str, typer.Option(help="person, animal, object, place and so on.")] = "person",
    known_to: Annotated[
        list[str] | None, typer.Option(help="Who knows this; by default everyone.")
    ] = None,
) -> None:
    """Seed known facts, and print their entity's identity."""
    from deixis.dialogue import Memory

    relations = dict(map(_split_relation, relation or ()))
    with Memory(file) as memory:
        facts = {"nicknames": nickname or (), "relations": relations, "known_to": known_to}
        print_json({"identity": memory.add(name, gender=gender, type=type, **facts)})  # type: ignore[arg-type]


@app.command()
def merge(
    file: File,
    kept: Annotated[str, typer.Argument(help=_WHO)],
    others: Annotated[list[str], typer.Argument(help="Those that are the same as it.")],
) -> None:
    """Make several entities one, and print its identity."""
    with _open(file) as memory:
        print_json({"identity": memory.merge(kept, *others)})


@app.command()
def export(file: File, output: options.Output = None) -> None:
    """Write every entity and turn as JSON."""
    from deixis.formats import atomic_output

    protect(file, output)
    with _open(file) as memory:
        content = memory.export()
    if output in (None, "-"):
        print_json(content)
        return
    # A copy of the memory is as private as the memory.
    mask = os.umask(0o077)
    try:
        with atomic_output(output or "") as target:
            json.dump(content, target, ensure_ascii=False, indent=2)
            target.write("\n")
    finally:
        os.umask(mask)


@app.command()
def forget(
    file: File,
    who: Annotated[list[str] | None, typer.Argument(help=_WHO)] = None,
    conversation: Annotated[
        int | None, typer.Option(help="Forget the conversation with this number.")
    ] = None,
    everything: Annotated[bool, typer.Option("--everything", help="Empty the memory.")] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="On a terminal, do not ask first.")
    ] = False,
) -> None:
    """Erase entities for good, with every turn by them or about them."""
    if bool(who) + (conversation is not None) + everything != 1:
        raise InputError(
            "it is not clear what to forget; give names, --conversation or --everything"
        )
    with _open(file) as memory:
        names = ", ".join(memory.get(one).name for one in who or ())
        what = printable(names) or ("everything" if everything else f"conversation {conversation}")
        if not yes and sys.stdin is not None and sys.stdin.isatty():
            typer.confirm(f"Erase {what} for good?", abort=True, err=True)
        if conversation is not None:
            memory.forget_conversation(conversation)
        elif everything:
            memory.forget_everything()
        else:
            memory.forget(*who or ())
    typer.echo(f"Erased {what}.", err=True)


def protect(memory: str | None, output: str | None) -> None:
    """Refuse an output that would replace the memory."""
    if memory and output and Path(memory).expanduser().resolve() == Path(output).resolve():
        raise InputError(f"{output} is the memory itself; choose another output")


def _open(file: str) -> Memory:
    from deixis.dialogue import Memory

    if not Path(file).expanduser().exists():
        raise FormatError("no such memory; check the name, or make it with `deixis chat -m`", file)
    return Memory(file)


def _also(profile: Profile) -> str:
    others = [*profile.names, *(relation.text for relation in profile.relations)]
    return ", ".join(other for other in others if other != profile.name)


def _split_relation(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"(.+)['’]s? (.+)", text)):
        raise InputError(f'{text!r} is not a relation; write it like "Ana\'s brother"')
    return match[1], match[2]
