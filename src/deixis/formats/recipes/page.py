"""Sets out a structured recipe as readable text, with a segment for each step."""

from collections.abc import Iterable

from deixis.core import Segment


def compose(
    title: str | None, ingredients: Iterable[str], steps: Iterable[str]
) -> tuple[str, tuple[Segment, ...]]:
    """Return the text and the steps' segments."""
    listed = "".join(f"- {entry}\n" for entry in ingredients)
    pieces = [f"# {title}\n\n" if title else "", listed and f"## Ingredients\n\n{listed}\n"]
    pieces.append("## Steps\n\n")
    size, segments = sum(map(len, pieces)), []
    for number, step in enumerate(steps, 1):
        pieces.append(f"{number}. {step}\n")
        size += len(pieces[-1])
        segments.append(Segment(size - len(step) - 1, size - 1, kind="step"))
    return "".join(pieces), tuple(segments)
