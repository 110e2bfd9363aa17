"""Writes the comments and rows of a CorefUD file."""

import re
from collections.abc import Iterable, Iterator

from deixis.core import Document, Segment
from deixis.formats.corefud.conllu import (
    DEFAULT_FIELDS,
    FIELDS_COMMENT,
    MISC,
    MULTIWORD,
    WIDTH,
    comment_values,
)
from deixis.formats.corefud.entity_writer import EntityWriter
from deixis.formats.draft import is_empty
from deixis.formats.grid import Grid
from deixis.formats.losses import FOREIGN_COLUMNS, Losses

_HOLDS = (
    "tokens",
    "sentences",
    "speakers",
    "tags",
    "syntax",
    "discontinuous mentions",
    "heads",
    "minimal spans",
    "mention attributes",
    "entity types",
    "identities",
    "split antecedents",
    "links",
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    """Yield the text of each document."""
    fields = None
    used_numbers: set[int] = set()
    for number, document in enumerate(documents, 1):
        own = bool(document.tokens) and all(len(t.columns) >= WIDTH for t in document.tokens)
        losses.check(document, (*_HOLDS, FOREIGN_COLUMNS) if own else _HOLDS)
        grid = Grid(document, losses, empty_tokens=True)
        blocks = _own_comments(grid) if own else _new_comments(grid, number)
        declared = comment_values(line for block in blocks for line in block).get(FIELDS_COMMENT)
        must_declare = not (declared or (own and fields))
        fields = declared or fields or DEFAULT_FIELDS
        _head_document(
            blocks[0], grid, fields if must_declare else None, must_start=number > 1 or not own
        )
        coreference = EntityWriter(grid, fields.split("-"), used_numbers).attributes()
        sentences = [sentence for _, sentence in grid.sentences] or [range(0)]
        yield "".join(
            "\n".join([*comments, *_rows(grid, sentence, coreference), "\n"])
            for comments, sentence in zip(blocks, sentences, strict=True)
        )


def _own_comments(grid: Grid) -> list[list[str]]:
    return [list(segment.comments) for segment, _ in grid.sentences] or [[]]


def _new_comments(grid: Grid, number: int) -> list[list[str]]:
    blocks = []
    rebuilt = []
    name = "_".join((grid.document.id or "").replace("/", " ").split()) or f"document-{number}"
    end = 0
    for position, (segment, sentence) in enumerate(grid.sentences, 1):
        gap = grid.document.text[end : grid.tokens[sentence[0]].start]
        paragraph = position > 1 and bool(_BLANK_LINE.search(gap))
        text = "".join(
            grid.words[i] + " " * _is_spaced(grid, i, sentence) for i in sentence
        ).strip()
        blocks.append(
            [
                *["# newpar"] * paragraph,
                f"# sent_id = {name}-{position}",
                *_speaker(segment, grid.losses),
                f"# text = {text}",
            ]
        )
        rebuilt += ["\n\n" if paragraph else " " * (position > 1), text]
        end = grid.tokens[sentence[-1]].end
    grid.losses.altered("the text's exact spacing", grid.document.text, "".join(rebuilt))
    return blocks or [[]]


def _speaker(segment: Segment, losses: Losses) -> list[str]:
    return [f"# speaker = {_one_line(segment.speaker, losses)}"] if segment.speaker else []


def _one_line(value: str, losses: Losses) -> str:
    return losses.altered("line breaks and tabs in names", value, " ".join(value.split()))


def _head_document(comments: list[str], grid: Grid, fields: str | None, must_start: bool) -> None:
    """Make the first comments name the document, and declare `fields` if they are given."""
    name = grid.document.id or ""
    at = next((i for i, line in enumerate(comments) if "newdoc" in comment_values([line])), None)
    newdoc = f"# newdoc id = {_one_line(name, grid.losses)}" if name else "# newdoc"
    if at is not None and comment_values(comments)["newdoc"] != name:
        comments[at] = newdoc
    elif at is None and (name or fields or must_start):
        # `# global.columns` has to stay the first line of a file.
        at = int("global.columns" in comment_values(comments[:1]))
        comments.insert(at, newdoc)
    if fields and at is not None:
        comments.insert(at + 1, f"# {FIELDS_COMMENT} = {fields}")


def _rows(grid: Grid, sentence: range, coreference: dict[int, list[str]]) -> Iterator[str]:
    numbers = _word_numbers(grid, sentence)
    # Udapi, which the CorefUD scorer reads with, warns of every HEAD that is `_`.
    no_parent = "0" if all(grid.tokens[index].parent is None for index in sentence) else "_"
    for index in sentence:
        token = grid.tokens[index]
        if len(token.columns) >= WIDTH:
            row = list(token.columns[:WIDTH])
            yield from token.columns[MULTIWORD:]
        else:
            parent = numbers.get(token.parent)
            if parent is None and token.parent is not None:
                grid.losses.add("syntax across sentences")
            row = [
                numbers[index],
                grid.words[index] or "_",
                "_",
                "_",
                _one_line(token.tag or "", grid.losses) or "_",
                "_",
            ]
            if is_empty(token):
                row += ["_", "_", f"{parent}:dep" if parent else "_", "_"]
            else:
                row += [
                    parent or no_parent,
                    {None: "_", "0": "root"}.get(parent, "dep"),
                    "_",
                    "_" if _is_spaced(grid, index, sentence) else "SpaceAfter=No",
                ]
        row[MISC] = _with_attributes(row[MISC], coreference.get(index, ()))
        yield "\t".join(row)


def _word_numbers(grid: Grid, sentence: range) -> dict[int | None, str]:
    """The ID of each token: 1, 2 and so on, and 2.1 for an empty node after word 2."""
    numbers: dict[int | None, str] = {-1: "0"}
    word = empty = 0
    for index in sentence:
        word, empty = (word, empty + 1) if is_empty(grid.tokens[index]) else (word + 1, 0)
        numbers[index] = f"{word}.{empty}" if empty else str(word)
    return numbers


def _is_spaced(grid: Grid, index: int, sentence: range) -> bool:
    """Whether a token has text and no word of its sentence follows it without a gap."""
    token = grid.tokens[index]
    later = (grid.tokens[i] for i in range(index + 1, sentence.stop) if grid.words[i])
    following = next(later, None)
    return not is_empty(token) and (following is None or following.start > token.end)


def _with_attributes(misc: str, attributes: Iterable[str]) -> str:
    """Add attributes to a MISC cell in alphabetical place, leaving the others in their order."""
    items = [] if misc == "_" else misc.split("|")
    for attribute in attributes:
        later = (i for i, item in enumerate(items) if item.lower() > attribute.lower())
        items.insert(next(later, len(items)), attribute)
    return "|".join(items) or "_"
