"""Shows a document's chains on a terminal, by number as well as by colour."""

import os
import re
from collections import Counter, defaultdict

import typer

from deixis.core import Document, Entity

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Control characters in a user's text must not drive the terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_WORDINGS = 8


def show_chains(document: Document) -> str:
    """The text with each chain's mentions in brackets, and then a line for each chain."""
    numbers = {chain: number for number, chain in enumerate(document.chains, 1)}
    lines = [style(document.id, bold=True)] if document.id else []
    lines += [_bracketed(document, numbers), ""]
    for chain, number in numbers.items():
        counts = Counter(" ".join(mention.text.split()) for mention in chain.mentions)
        listed = [f"{w} ×{n}" if n > 1 else w for w, n in counts.most_common(_MOST_WORDINGS)]
        more = ["…"] * (len(counts) > _MOST_WORDINGS)
        name = style(f"{number:>3}  {chain.name}", colour_of(number), bold=True)
        lines.append(f"{name}: {style(', '.join(listed + more))}")
    return "\n".join(lines if numbers else [*lines, "No chains."]) + "\n\n"


def _bracketed(document: Document, numbers: dict[Entity, int]) -> str:
    opening: dict[int, list[int]] = defaultdict(list)
    closing: Counter[int] = Counter()
    for mention in document.mentions:
        if mention.entity in numbers:
            opening[mention.start].append(numbers[mention.entity])
            closing[mention.end] += 1
    pieces, done = [], 0
    inside: list[int] = []
    for offset in sorted({*opening, *closing}):
        pieces.append(style(document.text[done:offset], colour_of(inside[-1]) if inside else None))
        for _ in range(closing[offset]):
            number = inside.pop()
            pieces.append(style(f"]{str(number).translate(_SUBSCRIPTS)}", colour_of(number)))
        for number in opening.get(offset, ()):
            inside.append(number)
            pieces.append(style("[", colour_of(number)))
        done = offset
    return "".join([*pieces, style(document.text[done:].rstrip())])


def colour_of(number: int) -> str:
    """The colour of the chain with this number."""
    return _COLOURS[(number - 1) % len(_COLOURS)]


def style(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    """Text that is safe on a terminal, in colour unless the user wants none."""
    text = printable(text)
    is_plain = os.environ.get("NO_COLOR") or not (colour or bold)
    return text if is_plain else typer.style(text, fg=colour, bold=bold or None)


def printable(text: str) -> str:
    """The text less anything that a terminal would take as a command."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
