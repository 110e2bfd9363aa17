"""The `gold.conll` of the Gun Violence Corpus (Vossen et al. 2018), read only.

A row holds a token's id, its word, its part (DCT, TITLE or BODY) and its event in brackets. The id
up to its last full stop names the sentence. The publication date, DCT, is the first sentence and
`metadata["date"]`. An event's label is its identity, except for `0`, which marks the unrelated
mentions outside the incident: each of them is an event of its own.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from deixis.core import Document, EntityRecord
from deixis.formats.draft import Draft
from deixis.formats.source import Source

_BEGIN = re.compile(r"# ?begin document \(?([^()]*)")
_END = re.compile(r"# ?end document")
_CELL = re.compile(r"(\()?(\w+)(\))?")


class _Row(NamedTuple):
    line: int
    token: str
    word: str
    part: str
    event: str


def read(source: Source) -> Iterator[Document]:
    """Yield each document of a file."""
    name, first = None, 0
    rows: list[_Row] = []
    for number, line in source.filled_lines():
        cells = line.strip().split("\t" if "\t" in line else None)
        if name is None:
            if not (header := _BEGIN.match(line.strip())):
                raise source.error(
                    "outside any document; put '#begin document (id);' above", number
                )
            name, first, rows = header[1], number, []
        elif _END.match(line.strip()):
            yield source.found(_document(name, rows, source), first, [row.line for row in rows])
            name = None
        elif len(cells) < 4:
            raise source.error("a row needs an id, a word, a part and an event or '-'", number)
        else:
            rows.append(_Row(number, *cells[:4]))
    if name is not None:
        raise source.error("this document never ends; add '#end document'", first)


def _document(name: str, rows: list[_Row], source: Source) -> Document:
    draft = Draft()
    for _, sentence in groupby(rows, lambda row: (row.token.rpartition(".")[0], row.part)):
        draft.add_sentence([row.word or "_" for row in sentence], separator="\n")
    opened: dict[str, int] = {}
    numbers: dict[str | int, int] = {}
    for index, row in enumerate(rows):
        for cell in row.event.split("|") if row.event != "-" else ():
            if not (match := _CELL.fullmatch(cell)):
                raise source.error(f"{cell!r} is not an event; write (12), (12 or 12)", row.line)
            opens, label, closes = match.groups()
            if opens:
                opened[label] = index
            if closes and label not in opened:
                source.flaw(f"{cell!r} closes no mention; open it with ({label}", row.line)
            elif closes:
                identity = None if label == "0" else label
                entity = numbers.setdefault(identity or index, len(numbers))
                draft.entities[entity] = EntityRecord(entity, type="event", identity=identity)
                draft.add_mention(entity, [(opened.pop(label), index + 1)])
    for label, index in opened.items():
        source.flaw(f"this mention never closes; end it with {label})", rows[index].line)
    date = next((row.word for row in rows if row.part == "DCT"), None)
    return draft.finish(id=name, scheme="gvc", metadata={"date": date})
