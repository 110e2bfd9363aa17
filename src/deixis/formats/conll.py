"""CoNLL-2012 (Pradhan et al. 2012) and its dialects.

A document lies between `#begin document (name); part 000` and `#end document`. Its id is the name,
followed by `_` and the part unless that is 0. A row is a token, and a blank line ends a sentence.
Columns are parted by tabs, or else by runs of spaces.

The last column is coreference: `(1` opens a mention of entity 1, `1)` closes the latest open one,
and `(1)` is one token. Brackets are joined by `|` or by nothing. `-`, `_` or an empty cell is none.
A label of 16 or more letters and digits, as cross-document sets use, is the entity's identity.
The word is in the fourth column, or the last but one if there are fewer than five (OntoGUM). With
more, the fifth is the tag and, from twelve on, the tenth is the speaker.

`Token.columns` keeps the row up to its last cell, padding included, and the file's sign for none.
The header is among the first segment's comments.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat

from deixis.core import Document, EntityRecord
from deixis.formats.brackets import Bracket, Nesting, cells
from deixis.formats.draft import Draft, number_labels
from deixis.formats.grid import Grid
from deixis.formats.losses import FOREIGN_COLUMNS, Losses
from deixis.formats.source import Source

_BEGIN = re.compile(r"# ?begin document")
_END = re.compile(r"# ?end document")
_PART = re.compile(r"\bpart\s+(\d{1,9})$")
_GLOBAL_LABEL = re.compile(r"[0-9A-Za-z]{16,}+")
_LABEL = f"(?:{_GLOBAL_LABEL.pattern}|[0-9]++)"
_CELL = re.compile(rf"(?:(?:\({_LABEL}\)?+|{_LABEL}\))\|?)++")
_BRACKET = re.compile(rf"(\()?({_LABEL})(\))?")
_NONE = frozenset(("-", "_", ""))
_EMPTY_LAST_CELL = "\t_\t"
_WORD_COLUMN, _TAG_COLUMN, _SPEAKER_COLUMN = 3, 4, 9
_HOLDS = ("tokens", "sentences", "speakers", "tags")


def read(source: Source) -> Iterator[Document]:
    """Yield each document of a file."""
    reader = None
    rows: list[str] = []
    comments: list[str] = []
    for number, line in enumerate([*source.lines(), ""], 1):
        if line and not line.isspace() and (line[0] != "#" or _is_row(line)):
            rows.append(line)
            continue
        if rows:
            if reader is None:
                raise source.error(
                    "a row outside any document; put '#begin document (name); part 0' above it",
                    number - len(rows),
                )
            reader.add_sentence(rows, number - len(rows), tuple(comments))
            rows, comments = [], []
        if not line.startswith("#"):
            continue
        if _END.match(line):
            if reader is None:
                raise source.error("this ends no document; remove the line", number)
            yield reader.finish()
            reader, comments = None, [text for text in comments if not _BEGIN.match(text)]
            continue
        if _BEGIN.match(line):
            if reader:
                raise source.error(
                    "a document begins inside another; put '#end document' above this line", number
                )
            reader = _Reader(source, _header_id(line), number)
        comments.append(line)
    if reader:
        raise source.error("this document never ends; add '#end document'", reader.line)


def _is_row(line: str) -> bool:
    """Whether a line that starts with `#` is a row whose first column does."""
    return "\t" in line.rstrip() and line[1] != " " and not (_BEGIN.match(line) or _END.match(line))


def _header_id(header: str) -> str | None:
    name = _BEGIN.sub("", header, count=1).strip()
    part = _PART.search(name)
    name = (name[: part.start()] if part else name).rstrip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_{int(part[1])}" if part and int(part[1]) else name or None


@lru_cache(maxsize=4096)
def _brackets(cell: str) -> list[tuple[str, str, str]]:
    """Each bracket of a cell as its `(`, label and `)`; nothing if the cell is malformed."""
    return _BRACKET.findall(cell) if _CELL.fullmatch(cell) else []


class _Reader:
    def __init__(self, source: Source, name: str | None, line: int) -> None:
        self.source, self.name, self.line = source, name, line
        self.draft = Draft()
        self.token_lines = array("I")
        self.none = "-"
        self.open: defaultdict[str, list[int]] = defaultdict(list)
        self.mentions: list[tuple[int, int | None, str]] = []

    def add_sentence(self, rows: list[str], line: int, comments: tuple[str, ...]) -> None:
        offset = len(self.token_lines)
        self.token_lines.extend(range(line, line + len(rows)))
        separator = "\t" if "\t" in rows[0].strip() else None
        kept = self._take_coreference(rows, separator or " ", offset)
        # The wider of two rows sets the layout, so that a cut first row is reported like any other.
        first = max(((row + "-").split(separator) for row in kept[:2]), key=len)
        column = max(0, min(_WORD_COLUMN, len(first) - 2))
        table = [row.split(separator, _TAG_COLUMN + 1) for row in rows]
        needed = min(len(first), _TAG_COLUMN + 2)
        if min(map(len, table)) < needed:
            index = next(i for i, row in enumerate(table) if len(row) < needed)
            raise self.source.error(
                f"{len(table[index])} columns where other rows have {len(first)}; "
                "add the missing ones",
                line + index,
            )
        has_tags = len(first) > _TAG_COLUMN + 1
        speaker = first[_SPEAKER_COLUMN] if len(first) > _SPEAKER_COLUMN + 2 else ""
        self.draft.add_sentence(
            [row[column] or "_" for row in table] if len(first) > 1 else ["_"] * len(rows),
            tags=[None if row[_TAG_COLUMN] in _NONE else row[_TAG_COLUMN] for row in table]
            if has_tags
            else repeat(None),
            columns=zip(kept, repeat(self.none)),
            speaker=None if speaker in _NONE else speaker,
            comments=comments,
        )

    def _take_coreference(self, rows: list[str], separator: str, offset: int) -> list[str]:
        """Read the last cell of each row, and return what comes before it."""
        # Most rows end in the sign for none. LitBank's sign is an empty cell after a `_`; any other
        # empty cell is trailing white space.
        none = self.none
        plain_end = separator + none if none else _EMPTY_LAST_CELL
        kept = [row.removesuffix(none) for row in rows]
        for at in [at for at, row in enumerate(rows) if not row.endswith(plain_end)]:
            row = rows[at].rstrip()
            if rows[at].startswith(_EMPTY_LAST_CELL, len(row) - 2) and separator == "\t":
                row += "\t"
            before, gap, cell = row.rpartition(separator)
            kept[at] = before + gap
            if (cell := cell.strip()) in _NONE:
                self.none = cell
            else:
                self._read_cell(cell, offset + at)
        return kept

    def _read_cell(self, cell: str, index: int) -> None:
        line = self.token_lines[index]
        if not (brackets := _brackets(cell)):
            raise self.source.error(
                f"the coreference cell is {cell[:40]!r}; "
                "write numbered brackets such as (1, 1) or (1)|(2, or - for none",
                line,
            )
        for opens, label, closes in brackets:
            if opens:
                self.open[label].append(len(self.mentions))
                self.mentions.append((index, None, label))
            if closes and self.open[label]:
                at = self.open[label].pop()
                self.mentions[at] = self.mentions[at][0], index + 1, label
            elif closes:
                self.source.flaw(f"'{label})' closes nothing; add '({label}' or remove it", line)

    def finish(self) -> Document:
        for first, stop, label in self.mentions:
            if stop is None:
                problem = f"'({label}' is never closed; add '{label})' to the mention's last token"
                self.source.flaw(problem, self.token_lines[first])
        closed = [(first, stop, label) for first, stop, label in self.mentions if stop]
        ids = number_labels(label for _, _, label in closed)
        self.draft.add_plain_mentions((first, stop, ids[label]) for first, stop, label in closed)
        for label in filter(_GLOBAL_LABEL.fullmatch, ids):
            self.draft.entities[ids[label]] = EntityRecord(ids[label], identity=label)
        document = self.draft.finish(id=self.name or self.source.default_id)
        return self.source.found(document, self.line, self.token_lines)


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    """Yield the text of each document."""
    for number, document in enumerate(documents, 1):
        own = bool(document.tokens) and all(len(token.columns) == 2 for token in document.tokens)
        losses.check(document, (*_HOLDS, FOREIGN_COLUMNS, "identities") if own else _HOLDS)
        grid = Grid(document, losses)
        grid.check_spacing()
        name = document.id or f"document-{number}"
        header = f"#begin document ({' '.join(name.split())}); part 000"
        lines = _own_lines(grid, header) if own else [header, *_new_lines(grid, name)]
        spaced = any(line.startswith("# begin document") for line in lines)
        yield "\n".join([*lines, "# end document\n" if spaced else "#end document\n"])


def _own_lines(grid: Grid, header: str) -> list[str]:
    """The lines of a document that was read from this format, with its present coreference."""
    identities = {e.id: e.identity for e in grid.document.entity_records if e.identity}
    labels = {i: name for i, name in identities.items() if _GLOBAL_LABEL.fullmatch(name)}
    if labels != identities:
        grid.losses.add("identities")
    coreference = _coreference(grid, labels)
    lines: list[str] = []
    for segment, sentence in grid.sentences:
        lines += segment.comments
        for index in sentence:
            before, none = grid.tokens[index].columns
            lines.append(before + coreference.get(index, none))
        lines.append("")
    at = next((i for i, line in enumerate(lines) if _BEGIN.match(line)), None)
    if at is None:
        lines.insert(0, header)
    elif _header_id(lines[at]) != grid.document.id:
        lines[at] = header
    return lines


def _new_lines(grid: Grid, name: str) -> Iterator[str]:
    coreference = _coreference(grid, {})
    # A row that began with `#` would be taken for a comment.
    name = _cell(name, grid.losses).replace("#", "_")
    for segment, sentence in grid.sentences:
        speaker = _cell(segment.speaker, grid.losses)
        for position, index in enumerate(sentence):
            word, tag = (
                _cell(grid.words[index], grid.losses),
                _cell(grid.tokens[index].tag, grid.losses),
            )
            cell = coreference.get(index, "-")
            yield f"{name}\t0\t{position}\t{word}\t{tag}\t*\t-\t-\t-\t{speaker}\t*\t{cell}"
        yield ""


def _cell(value: str | None, losses: Losses) -> str:
    """Many readers split rows at any white space, so a cell has none."""
    written = "_".join((value or "").split())
    return losses.altered("spaces in names and words", value or "", written) or "-"


def _coreference(grid: Grid, labels: dict[int, str]) -> dict[int, str]:
    numbers, nesting = grid.entity_numbers(), Nesting()
    brackets = []
    for mention in grid.mentions:
        first, stop = mention.extent
        entity = mention.record.entity
        bracket = Bracket(first, stop - 1, labels.get(entity) or str(numbers[entity]))
        if nesting.accept([bracket]):
            brackets.append(bracket)
        else:
            grid.losses.add("crossing mentions of one entity")
    return {index: "|".join(cell) for index, cell in cells(brackets).items()}
