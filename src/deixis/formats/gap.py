"""GAP (Webster et al. 2018), read only.

Tab-separated with a header and no quoting. Each row is a document with three mentions, whose
attribute `role` is "pronoun", "A" or "B". A name is in the pronoun's entity if it corefers with it,
and otherwise in one of its own. No other link is labelled, which the scheme "gap" records.
"""

from collections.abc import Iterator

from deixis.core import Document, EntityRecord, MentionRecord
from deixis.formats.source import Source

_COLUMNS = (
    "ID",
    "Text",
    "Pronoun",
    "Pronoun-offset",
    "A",
    "A-offset",
    "A-coref",
    "B",
    "B-offset",
    "B-coref",
)
_ROLES = {"Pronoun": "pronoun", "A": "A", "B": "B"}


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each row."""
    lines = source.filled_lines()
    number, first = next(lines, (1, ""))
    header = first.strip().split("\t")
    if missing := [name for name in _COLUMNS if name not in header]:
        raise source.error(
            f"the header has no column {missing[0]!r}; keep GAP's names, parted by tabs", number
        )
    for number, line in lines:
        cells = line.rstrip(" ").split("\t")
        if len(cells) < len(header):
            raise source.error(
                f"{len(cells)} columns under a header of {len(header)}; part them by tabs", number
            )
        yield source.found(
            _document(dict(zip(header, cells, strict=False)), source, number), number
        )


def _document(row: dict[str, str], source: Source, line: int) -> Document:
    mentions = []
    for index, (name, role) in enumerate(_ROLES.items()):
        words, offset = row[name], row[f"{name}-offset"]
        if not (
            offset.isdecimal()
            and len(offset) < 10
            and words
            and row["Text"].startswith(words, int(offset))
        ):
            raise source.error(
                f"{words!r} is not at offset {offset} of the text; correct {name}-offset", line
            )
        answer = row.get(f"{name}-coref", "TRUE").upper()
        if answer not in ("TRUE", "FALSE"):
            raise source.error(f"{name}-coref is {answer!r}; write TRUE or FALSE", line)
        span = int(offset), int(offset) + len(words)
        entity = 0 if answer == "TRUE" else index
        mentions.append(
            MentionRecord(
                index,
                entity,
                (span,),
                kind="name" if index else "pronoun",
                attributes={"role": role},
            )
        )
    return Document(
        row["Text"],
        id=row["ID"],
        scheme="gap",
        mention_records=tuple(mentions),
        entity_records=tuple(map(EntityRecord, sorted({m.entity for m in mentions}))),
        metadata={name: value for name, value in row.items() if name not in _COLUMNS},
    )
