"""Prints a resolved turn: coloured on a terminal, and as a line of JSON elsewhere."""

import typer

from deixis.api.dialogue import Conversation
from deixis.cli.chains import colour_of, style
from deixis.cli.tables import print_json
from deixis.dialogue import Resolution, StoredTurn, Turn

_LONGEST_QUOTATION = 60


def print_turn(conversation: Conversation, turn: Turn, *, as_json: bool) -> None:
    """On a terminal, what a mention means follows it, unless its own words say as much."""
    if as_json:
        print_json({"conversation": conversation.id, **turn.to_dict()})
        return
    pieces, done = [style(f"{turn.speaker}: ", bold=True)], 0
    glossed = sorted(filter(_is_informative, turn.resolutions), key=lambda r: r.mention.end)
    for mention, candidates, is_ambiguous in glossed:
        names = [c.name or "new" for c in candidates[: 1 + is_ambiguous]]
        gloss = f" [{' or '.join(names)}{'?' * is_ambiguous}]"
        pieces += [style(turn.text[done : mention.end]), style(gloss, colour_of(mention.entity.id))]
        done = mention.end
    typer.echo("".join([*pieces, style(turn.text[done:])]))
    recalled = {
        describe(r.mention.entity.name, r.support): r.mention.entity.id
        for r in glossed
        if r.support and r.support.conversation != conversation.id
    }
    for line, entity in recalled.items():
        typer.echo(style(f"    {line}", colour_of(entity)))


def describe(name: str | None, support: StoredTurn | None) -> str:
    """An entity's name with the turn that supports it."""
    if support and support.text is not None:
        text = " ".join(support.text.split())
        text = text if len(text) <= _LONGEST_QUOTATION else text[: _LONGEST_QUOTATION - 1] + "…"
        return f"{name or 'someone'} ({support.speaker}, {support.time[:10]}: “{text}”)"
    return f"{name or 'someone'}{' (seeded)' * bool(support and support.conversation is None)}"


def _is_informative(resolution: Resolution) -> bool:
    mention, candidate = resolution.mention, resolution.candidates[0]
    if resolution.is_ambiguous:
        return True
    words = mention.text.lower().removesuffix("'s").removesuffix("’s")
    is_plain = words in ("i", "me", "my", "mine", "myself", (candidate.name or words).lower())
    return not is_plain and (mention.kind == "pronoun" or candidate.support is not None)
