"""CorefUD CoNLL-U."""

import re
from array import array
from collections.abc import Iterator

from deixis.core import Document
from deixis.formats.corefud_brackets import BracketReader
from deixis.formats.draft import Draft
from deixis.formats.source import Source

DEFAULT_FIELDS = ["eid", "etype", "head", "other"]
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_ID = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?")
_COMMENT = re.compile(r"#\s*(newdoc|newpar|speaker|global\.Entity)(?:\s+id)?\s*(?:=(.*))?$")


def read(source: Source) -> Iterator[Document]:
    """Yield each document of a file."""
    reader = None
    fields = DEFAULT_FIELDS
    for line, comments, rows in sentences(source):
        values = comment_values(comments)
        if "global.Entity" in values:
            fields = values["global.Entity"].split("-")
        if reader and "newdoc" in values:
            yield reader.finish()
            reader = None
        reader = reader or _Reader(source, values.get("newdoc") or None, line)
        if rows:
            reader.add_sentence(comments, values, rows, fields)
    if reader:
        yield reader.finish()


def sentences(source: Source) -> Iterator[tuple[int, list[str], list[tuple[int, str]]]]:
    """Yield each sentence's first line number, its comments and its numbered rows."""
    start = 0
    comments: list[str] = []
    rows: list[tuple[int, str]] = []
    for number, line in enumerate(source.lines(), 1):
        blank = not line or line.isspace()
        if rows and (blank or line[0] == "#"):
            yield start, comments, rows
            start, comments, rows = 0, [], []
        if not blank:
            start = start or number
            if line[0] == "#":
                comments.append(line)
            else:
                rows.append((number, line))
    if start:
        yield start, comments, rows


def comment_values(comments: list[str]) -> dict[str, str]:
    """The values of the comments that matter to coreference."""
    matches = filter(None, map(_COMMENT.match, comments))
    return {match[1]: (match[2] or "").strip() for match in matches}


class _Reader:
    def __init__(self, source: Source, name: str | None, line: int) -> None:
        self.source, self.name, self.line = source, name, line
        self.draft = Draft()
        self.brackets = BracketReader(source)
        self.token_lines = array("I")

    def add_sentence(
        self,
        comments: list[str],
        values: dict[str, str],
        lines: list[tuple[int, str]],
        fields: list[str],
    ) -> None:
        offset = len(self.token_lines)
        rows: list[list[str]] = []
        multiword: list[str] = []
        for number, line in lines:
            row = line.rstrip().split("\t")
            if len(row) != 10 or not _ID.fullmatch(row[0]):
                raise self.source.error(
                    f"expected a word number and 9 more columns, found {len(row)} that start with {row[0][:20]!r}; CoNLL-U has ten, parted by tabs",
                    number,
                )
            if "-" in row[0]:
                multiword = [line.rstrip()]
                continue
            if "=" in row[9]:
                row[9] = self._take_coreference(row[9], fields, offset + len(rows), number)
            rows.append(row + multiword)
            multiword = []
            self.token_lines.append(number)
        indices = {row[0]: index for index, row in enumerate(rows, offset)} | {"0": -1}
        words, gaps = _surface(rows)
        self.draft.add_sentence(
            words,
            gaps=gaps,
            tags=[None if row[4] == "_" else row[4] for row in rows],
            parents=[
                indices.get(row[8].partition(":")[0] if row[6] == "_" else row[6]) for row in rows
            ],
            columns=map(tuple, rows),
            speaker=values.get("speaker") or None,
            comments=tuple(comments),
            separator="\n\n" if "newpar" in values else " ",
        )

    def _take_coreference(self, misc: str, fields: list[str], index: int, line: int) -> str:
        """Read the coreference in a MISC cell, and return the rest of the cell."""
        rest = []
        for item in misc.split("|"):
            if item.startswith(_COREFERENCE):
                name, _, value = item.partition("=")
                self.brackets.add(name, value, fields, index, line)
            else:
                rest.append(item)
        return "|".join(rest) or "_"

    def finish(self) -> Document:
        self.brackets.finish(self.draft)
        document = self.draft.finish(id=self.name)
        return self.source.found(document, self.line, self.token_lines)


def _surface(rows: list[list[str]]) -> tuple[list[str], list[str]]:
    """The text of each token, and the white space before it."""
    words = ["" if "." in row[0] else row[1] or "_" for row in rows]
    after = ["" if "SpaceAfter=No" in row[9] else " " for row in rows]
    for first, row in enumerate(rows):
        if len(row) > 10:
            numbers, form, *_, misc = row[10].split("\t")
            last = int(numbers.partition("-")[2])
            parts = [i for i in range(first, len(rows)) if words[i] and int(rows[i][0]) <= last]
            fused = "".join(words[i] for i in parts) == form
            for index in parts:
                after[index] = "" if fused else " "
            if parts:
                after[parts[-1]] = "" if "SpaceAfter=No" in misc else " "
    gaps, pending = [], ""
    for word, space in zip(words, after, strict=True):
        gaps.append(pending if word else "")
        pending = space if word else pending
    return words, gaps
