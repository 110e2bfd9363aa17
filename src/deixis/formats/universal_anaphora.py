"""Universal Anaphora's "exploded" columns, as in CODI-CRAC; read only.

Comments are those of CoNLL-U, and `# global.columns` names the columns, which white space parts.
A `# speaker` holds until the next one. In the IDENTITY column,
`(EntityID=3|MarkableID=m2|Min=12,13|SemType=dn` opens a markable, and `)` closes the latest open
one, or `m2)` that one. A MarkableID that opens again is discontinuous.

`Min` gives the minimal span and, by its last word, the head, where it lies inside the markable.
`ElementOf=23` makes the entity a member of entity 23. NOM_SEM's `Entity_Type` is the entity's type.
A BRIDGING entry is a "bridging" link from its markable to its `MentionAnchor`.

Two layers are not coreference, and go to the metadata as character spans: `non_referring` has the
markables whose EntityID ends in `-Pseudo`, and `discourse_deixis` has that column's chains.
`non_referring_bridging` has the links with a non-referring end.
"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from deixis.core import Document, EntityRecord, LinkRecord, Span
from deixis.formats.corefud.conllu import FORM, XPOS, Sentence, sentences
from deixis.formats.draft import Draft, indices, number_labels, runs
from deixis.formats.source import Source

_COLUMNS = (
    "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC "
    "IDENTITY BRIDGING DISCOURSE_DEIXIS REFERENCE NOM_SEM"
)
_LAYERS = ("IDENTITY", "BRIDGING", "DISCOURSE_DEIXIS", "NOM_SEM")
_BRACKET = re.compile(r"\(([^()]++)|(?<![^()])([^()]*+)\)|\)")
_MIN = re.compile(r"(\d{1,9})(?:,(\d{1,9}))?")
_STRUCTURE = ("EntityID", "MarkableID", "Min", "ElementOf", "Entity_Type")


@dataclass(eq=False)
class _Markable:
    values: dict[str, str]
    line: int
    ranges: list[Span] = field(default_factory=list)

    @property
    def entity(self) -> str:
        return self.values.get("EntityID", "")


def read(source: Source) -> Iterator[Document]:
    """Yield each document of a file."""
    reader = None
    columns = _COLUMNS.split()
    for sentence in sentences(source):
        if "global.columns" in sentence.values:
            columns = sentence.values["global.columns"].split()
            if "IDENTITY" not in columns[XPOS + 1 :]:
                raise source.error(
                    "global.columns has no IDENTITY after the CoNLL-U columns; "
                    "name the file's real format",
                    sentence.line,
                )
        if reader and "newdoc" in sentence.values:
            yield reader.finish()
            reader = None
        reader = reader or _Reader(source, sentence)
        if sentence.rows:
            reader.add_sentence(sentence, columns)
    if reader:
        yield reader.finish()


class _Layer:
    """The markables of one column."""

    def __init__(self, source: Source, needs_entity: bool) -> None:
        self.source = source
        self.required = ("MarkableID", "EntityID") if needs_entity else ("MarkableID",)
        self.entries: list[_Markable] = []
        self.open: list[tuple[_Markable, int]] = []

    def add(self, cell: str, index: int, line: int) -> None:
        if _BRACKET.sub("", cell):
            raise self.source.error(
                f"cannot read {cell[:40]!r}; write (EntityID=1|MarkableID=m1, ) or _", line
            )
        for opening, name in _BRACKET.findall(cell):
            if opening:
                values = dict(item.partition("=")[::2] for item in opening.split("|"))
                if missing := [key for key in self.required if not values.get(key)]:
                    raise self.source.error(f"a markable has no {missing[0]}; add it", line)
                self.entries.append(_Markable(values, line))
                self.open.append((self.entries[-1], index))
                continue
            matching = [pair for pair in self.open if name in ("", pair[0].values["MarkableID"])]
            if matching:
                self.open.remove(matching[-1])
                markable, first = matching[-1]
                markable.ranges.append((first, index + 1))
            else:
                self.source.flaw(f"'{name})' closes nothing; open a markable or remove it", line)

    def markables(self) -> dict[str, _Markable]:
        """The closed markables by id, each with all its parts."""
        for markable, _ in self.open:
            self.source.flaw(
                f"{markable.values['MarkableID']} is never closed; add ')' to its last token",
                markable.line,
            )
        merged: dict[str, _Markable] = {}
        for entry in filter(lambda entry: entry.ranges, self.entries):
            first = merged.setdefault(entry.values["MarkableID"], entry)
            first.ranges = runs(indices(first.ranges + entry.ranges))
        return merged


class _Reader:
    def __init__(self, source: Source, first: Sentence) -> None:
        self.source, self.line = source, first.line
        self.name = first.values.get("newdoc") or source.default_id
        self.draft = Draft()
        self.layers = {
            name: _Layer(source, name in ("IDENTITY", "DISCOURSE_DEIXIS")) for name in _LAYERS
        }
        self.token_lines = array("I")
        self.speaker: str | None = None

    def add_sentence(self, sentence: Sentence, columns: list[str]) -> None:
        layers = [
            (columns.index(name), layer) for name, layer in self.layers.items() if name in columns
        ]
        rows = []
        for number, line in sentence.rows:
            row = line.split()
            if len(row) <= layers[0][0]:
                raise self.source.error(
                    f"{len(row)} columns, so no IDENTITY; fill empty columns with _", number
                )
            for column, layer in layers:
                if column < len(row) and row[column] != "_":
                    layer.add(row[column], len(self.token_lines), number)
            rows.append(row)
            self.token_lines.append(number)
        self.speaker = sentence.values.get("speaker", self.speaker) or None
        self.draft.add_sentence(
            [row[FORM] for row in rows],
            tags=[None if row[XPOS] == "_" else row[XPOS] for row in rows],
            speaker=self.speaker,
            comments=tuple(sentence.comments),
        )

    def finish(self) -> Document:
        markables = self.layers["IDENTITY"].markables()
        referring = {name: m for name, m in markables.items() if not m.entity.endswith("-Pseudo")}
        mention_ids = self._add_mentions(referring)
        chains: dict[str, list[list[int]]] = {}
        for markable in self.layers["DISCOURSE_DEIXIS"].markables().values():
            chains.setdefault(markable.entity, []).append(self._span(markable))
        metadata: dict[str, Any] = {
            "non_referring": [
                [*self._span(m), m.values.get("SemType")]
                for name, m in markables.items()
                if name not in referring
            ],
            "non_referring_bridging": self._add_links(markables, mention_ids),
            "discourse_deixis": list(chains.values()),
        }
        document = self.draft.finish(
            id=self.name, metadata={name: value for name, value in metadata.items() if value}
        )
        return self.source.found(document, self.line, self.token_lines)

    def _add_mentions(self, markables: dict[str, _Markable]) -> dict[str, int]:
        """Add the mentions and their entities, and return each markable's mention id."""
        semantics = {m.values["MarkableID"]: m.values for m in self.layers["NOM_SEM"].entries}
        ids = number_labels(markable.entity for markable in markables.values())
        types: dict[str, str | None] = {}
        members: dict[str, dict[int, None]] = {label: {} for label in ids}
        mention_ids = {}
        for name, markable in markables.items():
            values = markable.values | semantics.get(name, {})
            types.setdefault(markable.entity, values.get("Entity_Type"))
            for plural in values.get("ElementOf", "").split(","):
                members.get(plural, {})[ids[markable.entity]] = None
            minimal = _minimal(markable)
            mention_ids[name] = self.draft.add_mention(
                ids[markable.entity],
                markable.ranges,
                head=minimal[-1] if minimal else None,
                minimal=runs(minimal),
                attributes={key: value for key, value in values.items() if key not in _STRUCTURE},
            )
        for label, entity in ids.items():
            self.draft.entities[entity] = EntityRecord(
                entity, type=types[label], members=tuple(members[label])
            )
        return mention_ids

    def _add_links(self, markables: dict[str, _Markable], mention_ids: dict[str, int]) -> list[Any]:
        """Add the bridging links between mentions, and return the others."""
        others = []
        for entry in self.layers["BRIDGING"].entries:
            ends = entry.values["MarkableID"], entry.values.get("MentionAnchor", "")
            label = entry.values.get("Rel")
            if all(end in mention_ids for end in ends):
                self.draft.links.append(
                    LinkRecord(mention_ids[ends[0]], mention_ids[ends[1]], "bridging", label)
                )
            elif all(end in markables for end in ends):
                others.append([*(self._span(markables[end]) for end in ends), label])
            else:
                self.source.flaw(
                    f"the bridge from {ends[0]} to {ends[1]!r} names an unknown markable; "
                    "correct it",
                    entry.line,
                )
        return others

    def _span(self, markable: _Markable) -> list[int]:
        tokens = self.draft.tokens
        return [tokens[markable.ranges[0][0]].start, tokens[markable.ranges[-1][1] - 1].end]


def _minimal(markable: _Markable) -> list[int]:
    """The tokens that `Min` counts out from 1, if they are all the markable's own."""
    match = _MIN.fullmatch(markable.values.get("Min", ""))
    if not match:
        return []
    first, stop = int(match[1]) - 1, int(match[2] or match[1])
    inside = any(start <= first and stop <= end for start, end in markable.ranges)
    return list(range(first, stop)) if inside else []
