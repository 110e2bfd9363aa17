"""Reads the sentences and words of a CorefUD file."""

import re
from array import array
from collections.abc import Iterator
from itertools import pairwise

from deixis.core import Document
from deixis.formats.corefud.conllu import (
    DEFAULT_FIELDS,
    DEPREL,
    DEPS,
    FIELDS_COMMENT,
    FORM,
    HEAD,
    ID,
    MISC,
    MULTIWORD,
    WIDTH,
    XPOS,
    Sentence,
    sentences,
)
from deixis.formats.corefud.entity_reader import EntityReader
from deixis.formats.draft import Draft
from deixis.formats.source import Source

_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_WORD_NUMBER = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")


def read(source: Source) -> Iterator[Document]:
    """Yield each document of a file."""
    reader = None
    fields = DEFAULT_FIELDS
    annotated = "Entity=" in source.text or FIELDS_COMMENT in source.text
    for sentence in sentences(source):
        fields = sentence.values.get(FIELDS_COMMENT) or fields
        if not fields.startswith(("eid", "GRP")):
            raise source.error(
                f"{FIELDS_COMMENT} is {fields!r}; CorefUD 1.x starts it with eid", sentence.line
            )
        if reader and "newdoc" in sentence.values:
            yield reader.finish(annotated)
            reader = None
        reader = reader or _Reader(source, sentence)
        if sentence.rows:
            reader.add_sentence(sentence, fields.split("-"))
    if reader:
        yield reader.finish(annotated)


class _Reader:
    def __init__(self, source: Source, first: Sentence) -> None:
        self.source, self.line = source, first.line
        self.name = first.values.get("newdoc") or source.default_id
        self.draft = Draft()
        self.entities = EntityReader(source, self.draft)
        self.token_lines = array("I")

    def add_sentence(self, sentence: Sentence, fields: list[str]) -> None:
        offset = len(self.token_lines)
        rows: list[list[str]] = []
        multiword: list[str] = []
        for number, line in sentence.rows:
            row = line.rstrip().split("\t")
            if len(row) != WIDTH:
                raise self.source.error(
                    f"CoNLL-U has ten columns parted by tabs, and this row has {len(row)}; "
                    "correct the row, or name the file's real format",
                    number,
                )
            if not _WORD_NUMBER.fullmatch(row[ID]):
                raise self.source.error(
                    f"the row starts with {row[ID][:20]!r}; "
                    "write a word number such as 1, 1-2 or 1.1",
                    number,
                )
            if "-" in row[ID]:
                if any(name in row[MISC] for name in _COREFERENCE):
                    self.source.flaw(
                        "coreference on a multiword line; move it to the words", number
                    )
                    row[MISC] = (
                        "|".join(i for i in row[MISC].split("|") if not i.startswith(_COREFERENCE))
                        or "_"
                    )
                multiword = ["\t".join(row)]
                continue
            if "=" in row[MISC]:
                row[MISC] = self._take_coreference(row[MISC], fields, offset + len(rows), number)
            rows.append(row + multiword)
            multiword = []
            self.token_lines.append(number)
        positions = {row[ID]: index for index, row in enumerate(rows, offset)}
        if any(row[HEAD] not in ("0", "_") or row[DEPREL] != "_" for row in rows):
            positions["0"] = -1
        words, gaps = _surface(rows)
        self.draft.add_sentence(
            words,
            gaps=gaps,
            tags=[None if row[XPOS] == "_" else row[XPOS] for row in rows],
            parents=[
                positions.get(row[HEAD] if word else row[DEPS].partition(":")[0])
                for row, word in zip(rows, words, strict=True)
            ],
            columns=map(tuple, rows),
            speaker=sentence.values.get("speaker") or None,
            comments=tuple(sentence.comments),
            separator="\n\n" if "newpar" in sentence.values else " ",
        )

    def _take_coreference(self, misc: str, fields: list[str], index: int, line: int) -> str:
        """Read the coreference in a MISC cell, and return the rest of the cell."""
        rest = []
        for item in misc.split("|"):
            if item.startswith(_COREFERENCE):
                name, _, value = item.partition("=")
                self.entities.add(name, value, fields, index, line)
            else:
                rest.append(item)
        return "|".join(rest) or "_"

    def finish(self, annotated: bool) -> Document:
        self.entities.finish()
        document = self.draft.finish(id=self.name)
        return self.source.found(document, self.line, self.token_lines, annotated)


def _surface(rows: list[list[str]]) -> tuple[list[str], list[str]]:
    """The text of each token, and the white space before it."""
    words = ["" if "." in row[ID] else row[FORM] or "_" for row in rows]
    after = [_space_after(row) for row in rows]
    filled = [index for index, word in enumerate(words) if word]
    for position, index in enumerate(filled):
        if len(rows[index]) > WIDTH:
            multiword = rows[index][MULTIWORD].split("\t")
            first, last = map(int, multiword[ID].split("-"))
            parts = filled[position : position + max(0, last - first) + 1]
            spelled = "".join(words[part] for part in parts) == multiword[FORM]
            for part in parts:
                after[part] = "" if spelled else " "
            after[parts[-1]] = _space_after(multiword)
    gaps = [""] * len(rows)
    for previous, index in pairwise(filled):
        gaps[index] = after[previous]
    return words, gaps


def _space_after(row: list[str]) -> str:
    return "" if "SpaceAfter=No" in row[MISC] else " "
