"""The parts of CoNLL-U that its reader, its writer and Universal Anaphora share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from deixis.core import Token
from deixis.formats.source import Source

ID, FORM, XPOS, HEAD, DEPREL, DEPS, MISC, MULTIWORD = 0, 1, 4, 6, 7, 8, 9, 10
WIDTH = 10
DEFAULT_FIELDS = "eid-etype-head-other"
FIELDS_COMMENT = "global.Entity"

_COMMENT = re.compile(r"#\s*(newdoc|newpar|speaker|global\.\w+)(?:\s+id)?\s*+(?:=(.*))?$")


class Sentence(NamedTuple):
    """A block of comments, the values among them, and rows with their line numbers."""

    line: int
    comments: list[str]
    values: dict[str, str]
    rows: list[tuple[int, str]]


def sentences(source: Source) -> Iterator[Sentence]:
    """Yield each sentence. An empty document is a sentence without rows."""
    sentence = Sentence(0, [], {}, [])
    for number, line in enumerate(source.lines(), 1):
        blank = not line or line.isspace()
        values = comment_values([line]) if line[:1] == "#" else None
        if (sentence.rows and (blank or values is not None)) or (
            values and "newdoc" in values and "newdoc" in sentence.values
        ):
            yield sentence
            sentence = Sentence(0, [], {}, [])
        if blank:
            continue
        if not sentence.line:
            sentence = sentence._replace(line=number)
        if values is None:
            sentence.rows.append((number, line))
        else:
            sentence.comments.append(line)
            sentence.values.update(values)
    if sentence.line:
        yield sentence


def comment_values(comments: Iterable[str]) -> dict[str, str]:
    """The values of the comments that matter to coreference."""
    matches = filter(None, map(_COMMENT.match, comments))
    return {match[1]: (match[2] or "").strip() for match in matches}


def syntactic_head(tokens: Sequence[Token], words: list[int]) -> int | None:
    """The first of some words that depends on none of them; None if they are not parsed."""
    inside = {*words, None}
    return next((index for index in words if tokens[index].parent not in inside), None)


def nearest_mention(mentions: Sequence[tuple[int, int]], index: int) -> int:
    """Of `(first token, id)` pairs, the id of the last to start by a token, or else the first."""
    return next((i for first, i in reversed(mentions) if first <= index), mentions[0][1])
