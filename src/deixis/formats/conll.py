"""CoNLL-2012 and its dialects."""

import re
from array import array
from collections.abc import Iterator

from deixis.core import Document
from deixis.formats.draft import Draft
from deixis.formats.source import Source

_BEGIN = re.compile(r"#\s*begin document\s*(?:\((.*)\)|(.*?))\s*;?\s*(?:part\s+(\d{1,9}))?\s*$")
_END = re.compile(r"#\s*end document")
_CELL = re.compile(r"(?:(?:\(\d{1,18}(?!\d)\)?|\d{1,18}\))\|?)+")
_BRACKET = re.compile(r"(\()?(\d+)(\))?")
_BLANKS = frozenset(("-", "_", ""))
_TAG_COLUMN, _SPEAKER_COLUMN = 4, 9


def read(source: Source) -> Iterator[Document]:
    """Yield each document of a file."""
    reader = None
    for number, line in enumerate(source.lines(), 1):
        if line[:1] != "#" or (reader and reader.is_row(line)):
            if line and not line.isspace():
                if reader is None:
                    raise source.error(
                        "a row outside any document; put '#begin document (name); part 0' above it",
                        number,
                    )
                reader.rows.append(line)
            elif reader:
                reader.end_sentence(number)
        elif _BEGIN.match(line):
            if reader:
                raise source.error(
                    "a document begins inside another; put '#end document' above this line", number
                )
            reader = _Reader(source, line, number)
        elif reader:
            reader.end_sentence(number)
            if _END.match(line):
                yield reader.finish()
                reader = None
            else:
                reader.comments.append(line)
    if reader:
        raise source.error("this document never ends; add '#end document'", reader.line)


class _Reader:
    def __init__(self, source: Source, header: str, line: int) -> None:
        self.source, self.header, self.line = source, header, line
        self.draft = Draft()
        self.rows: list[str] = []
        self.comments: list[str] = []
        self.token_lines = array("I")
        self.blank = "-"
        self.open: dict[int, list[int]] = {}
        self.mentions: list[tuple[int, int, int]] = []

    def is_row(self, line: str) -> bool:
        return False

    def end_sentence(self, next_line: int) -> None:
        rows, self.rows = self.rows, []
        if not rows:
            return
        first_token = len(self.token_lines)
        self.token_lines.extend(range(next_line - len(rows), next_line))
        separator = "\t" if "\t" in rows[0] else None
        kept = []
        for index, row in enumerate(rows, first_token):
            row = row.rstrip(" ")
            cut = row.rfind(separator or " ") + 1
            if cut == len(row) and row[-2:-1] not in "_-":
                row = row.rstrip()
                cut = row.rfind("\t") + 1
            cell = row[cut:]
            if cell in _BLANKS:
                self.blank = cell
            else:
                self._read_cell(cell.strip(), index)
            kept.append(row[:cut])
        first = (kept[0] + "-").split(separator)
        column = min(3, max(0, len(first) - 2))
        cells = [row.split(separator, 5) for row in kept]
        speaker = first[_SPEAKER_COLUMN] if len(first) > _SPEAKER_COLUMN + 1 else ""
        self.draft.add_sentence(
            [row[column] or "_" for row in cells],
            tags=[None if len(row) < 6 or row[4] in _BLANKS else row[4] for row in cells],
            columns=zip(kept),
            speaker=None if speaker in _BLANKS else speaker,
            comments=tuple(self.comments),
        )
        self.comments = []

    def _read_cell(self, cell: str, index: int) -> None:
        line = self.token_lines[index]
        if cell not in _BLANKS and not _CELL.fullmatch(cell):
            raise self.source.error(
                f"the coreference cell is {cell!r}; write brackets such as (1, 1) or (1)|(2, or - for none",
                line,
            )
        for opens, number, closes in _BRACKET.findall(cell):
            entity = int(number)
            if opens and closes:
                self.mentions.append((index, index + 1, entity))
            elif opens:
                self.open.setdefault(entity, []).append(index)
            elif self.open.get(entity):
                self.mentions.append((self.open[entity].pop(), index + 1, entity))
            else:
                self.source.flaw(f"'{entity})' closes nothing; add '({entity}' or remove it", line)

    def finish(self) -> Document:
        for index, entity in sorted((i, e) for e, starts in self.open.items() for i in starts):
            self.source.flaw(
                f"'({entity}' is never closed; add '{entity})' to the mention's last token",
                self.token_lines[index],
            )
        for first, stop, entity in sorted(self.mentions, key=lambda m: (m[0], -m[1])):
            self.draft.add_mention(entity, ((first, stop),))
        return self.source.found(self.draft.finish(id=None), self.line, self.token_lines)
