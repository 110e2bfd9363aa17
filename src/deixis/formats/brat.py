"""brat's standoff format: `name.ann` beside `name.txt`, with character offsets.

Each `T` line is a mention, whose type is its entity's ("Mention" is none); `;` parts the fragments
of a discontinuous one. brat allows no line break inside a fragment, so fragments that only a line
break parts are one span. The words on the line must be those at its offsets.

Equivalences (`*`), and relations (`R`) named Coreference, Coref, Ident, Identity, Alias, Equiv or
Anaphora, join mentions into an entity. A `Member` relation leads from a plural to a split
antecedent. Other relations, and the arguments of events (`E`), are links. Attributes (`A`, `M`) and
notes (`#`) become the mention's attributes, and a normalization (`N`) is the entity's identity.
"""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from deixis.core import Document, Entity, EntityRecord, LinkRecord, Mention, MentionRecord, Span
from deixis.formats.files import read_text, without_extension
from deixis.formats.losses import Losses
from deixis.formats.source import Source

PROJECT_FILES = {
    "annotation.conf": """[entities]
Mention

[relations]
Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive
Member\tArg1:<ENTITY>, Arg2:<ENTITY>
bridging\tArg1:<ENTITY>, Arg2:<ENTITY>
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""
}
EDITABLE_FILES = tuple(PROJECT_FILES)

_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
_UNTYPED, _MEMBER = "Mention", "Member"
_IDENTITY = ("coreference", "coref", "ident", "identity", "alias", "equiv", "anaphora")
_TEXT_BOUND = re.compile(r"(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)")
_FRAGMENT = re.compile(r"[^\r\n]+")
_HOLDS = (
    "discontinuous mentions",
    "mention attributes",
    "entity types",
    "identities",
    "split antecedents",
    "links",
)


def parts(mains: set[Path], paths: list[Path]) -> set[Path]:
    """The files among `paths` that belong to the `.ann` files `mains`."""
    return {*map(_text_path, mains), *(path for path in paths if path.name in _SETTINGS)}


def _text_path(annotations: Path) -> Path:
    stem = without_extension(annotations.name)
    names = [annotations.with_name(stem + ending) for ending in (".txt", ".TXT", ".txt.gz")]
    return next((path for path in names if path.exists()), names[0])


def read(source: Source) -> Iterator[Document]:
    """Yield the document of an `.ann` file."""
    text_path = _text_path(Path(source.path))
    if source.name is None or not text_path.exists():
        raise source.error(f"brat keeps the text in {text_path.name}; put it beside the .ann file")
    reader = _Reader(source, read_text(text_path))
    # A line may name one that comes after it, so mentions go first and events second.
    rows = [(number, line.split("\t", 2)) for number, line in source.filled_lines()]
    for number, row in sorted(rows, key=lambda pair: {"T": 0, "E": 1}.get(pair[1][0][:1], 2)):
        reader.add(number, *row)
    yield source.found(reader.finish(without_extension(source.name)), 1)


class _Reader:
    def __init__(self, source: Source, text: str) -> None:
        self.source, self.text = source, text
        self.ids: dict[str, int] = {}
        self.spans: list[tuple[Span, ...]] = []
        self.types: list[str] = []
        self.attributes: list[dict[str, str]] = []
        self.groups: list[list[int]] = []
        self.identities: dict[int, str] = {}
        self.relations: list[tuple[int, str, str, str]] = []

    def add(self, line: int, name: str, body: str = "", tail: str = "") -> None:
        kind, (label, *arguments) = name[:1], body.split() or [""]
        if kind == "T" and (match := _TEXT_BOUND.fullmatch(body.strip())):
            self._add_mention(line, name, match[1], match[2], tail)
        elif kind == "E" and ":" in label:
            trigger = label.partition(":")[2]
            if (mention := self._find(trigger, line)) is not None:
                self.ids[name] = mention
            self.relations += (
                (line, a.partition(":")[0], trigger, a.partition(":")[2]) for a in arguments
            )
        elif kind == "R" and len(arguments) == 2:
            first, second = (argument.partition(":")[2] for argument in arguments)
            self.relations.append((line, label, first, second))
        elif kind == "*" and arguments:
            self.relations += ((line, _IDENTITY[0], arguments[0], other) for other in arguments[1:])
        elif kind in ("A", "M", "#") and arguments and arguments[0].startswith("R"):
            self.source.leave_out("an attribute or note on a relation has no place in a link", line)
        elif kind in ("A", "M", "#", "N") and arguments:
            mention = self._find(arguments[0], line)
            value = tail if kind == "#" else " ".join(arguments[1:])
            if mention is not None and kind == "N":
                self.identities[mention] = value
            elif mention is not None:
                self.attributes[mention][label] = value
        else:
            raise self.source.error(
                "this is not a brat annotation; "
                "write an id, a tab, then the rest, as in 'T1<tab>Person 0 3<tab>Ana'",
                line,
            )

    def _add_mention(self, line: int, name: str, label: str, offsets: str, words: str) -> None:
        if name in self.ids:
            raise self.source.error(f"{name} is used twice; give each annotation its own id", line)
        fragments = [(int(a), int(b)) for a, b in (part.split() for part in offsets.split(";"))]
        found = " ".join(self.text[start:end] for start, end in fragments)
        if found.split() != words.split() or not all(
            a <= b <= len(self.text) for a, b in fragments
        ):
            raise self.source.error(
                f"the text has {found[:40]!r} at {offsets}, not {words[:40]!r}; "
                "check that it is the text that was annotated, line ends included",
                line,
            )
        spans: list[Span] = []
        for start, end in sorted(fragments):
            gap = self.text[spans[-1][1] : start] if spans else ""
            spans.append((spans.pop()[0] if gap and not gap.strip("\r\n") else start, end))
        self.ids[name] = len(self.spans)
        self.groups.append([len(self.spans)])
        self.spans.append(tuple(spans))
        self.types.append(label)
        self.attributes.append({})

    def _find(self, name: str, line: int) -> int | None:
        if name not in self.ids:
            self.source.flaw(f"{name!r} is no mention or event in this file; correct the id", line)
        return self.ids.get(name)

    def _join(self, first: int, second: int) -> None:
        small, large = sorted((self.groups[first], self.groups[second]), key=len)
        if small is not large:
            large += small
            for mention in small:
                self.groups[mention] = large

    def finish(self, name: str) -> Document:
        links = []
        for line, label, *names in self.relations:
            first, second = (self._find(name, line) for name in names)
            if first is not None and second is not None:
                if label.lower() in _IDENTITY:
                    self._join(first, second)
                else:
                    links.append(LinkRecord(first, second, label))
        chains = {group[0]: group for group in self.groups}
        entity_of = {mention: e for e, group in enumerate(chains.values()) for mention in group}
        members: dict[int, list[int]] = {}
        for link in links:
            if link.type == _MEMBER:
                members.setdefault(entity_of[link.source], []).append(entity_of[link.target])
        return Document(
            self.text,
            name,
            entity_records=tuple(
                self._entity(e, sorted(group), members.get(e, []))
                for e, group in enumerate(chains.values())
            ),
            mention_records=tuple(
                MentionRecord(
                    i,
                    entity_of[i],
                    spans,
                    kind="hidden" if spans[0][0] == spans[-1][1] else None,
                    attributes=self.attributes[i],
                )
                for i, spans in enumerate(self.spans)
            ),
            link_records=tuple(link for link in links if link.type != _MEMBER),
        )

    def _entity(self, entity: int, mentions: list[int], members: list[int]) -> EntityRecord:
        label = self.types[mentions[0]]
        for mention in mentions:
            if self.types[mention] != label:
                self.attributes[mention]["type"] = self.types[mention]
        identity = next(filter(None, map(self.identities.get, mentions)), None)
        return EntityRecord(
            entity, None, None if label == _UNTYPED else label, identity, tuple(members)
        )


def files(document: Document, stem: str, losses: Losses) -> tuple[str, dict[str, str]]:
    """The text of the `.ann` file, and the file that goes with it."""
    losses.check(document, _HOLDS)
    names = {mention.id: f"T{number}" for number, mention in enumerate(document.mentions, 1)}
    lines = [_text_bound(mention, names[mention.id], losses) for mention in document.mentions]
    lines += (
        "*\tCoreference " + " ".join(names[m.id] for m in chain.mentions)
        for chain in document.chains
    )
    numbers = count(1)
    for mention in document.mentions:
        for key, value in mention.record.attributes.items():
            words = losses.altered("some white space in labels", value, " ".join(value.split()))
            lines.append(
                f"A{next(numbers)}\t{_name(key, losses)} {names[mention.id]} {words}".rstrip()
            )
    for number, (label, source, target) in enumerate(_relations(document, losses), 1):
        lines.append(f"R{number}\t{label} Arg1:{names[source.id]} Arg2:{names[target.id]}")
    for number, entity in enumerate((e for e in document.entities if e.identity and e.mentions), 1):
        lines += _normalization(entity, f"N{number}", names[entity.mentions[0].id], losses)
    # A reader drops one byte order mark, so a text that starts with that character gets two.
    text = "\ufeff" * document.text.startswith("\ufeff") + document.text
    return "".join(f"{line}\n" for line in lines), {f"{stem}.txt": text}


def _text_bound(mention: Mention, name: str, losses: Losses) -> str:
    text = mention.document.text
    fragments = [f.span() for span in mention.spans for f in _FRAGMENT.finditer(text, *span)]
    fragments = fragments or [(mention.start, mention.start)]
    if (fragments[0][0], fragments[-1][1]) != (mention.start, mention.end):
        losses.add("line breaks at the edge of a mention")
    offsets = ";".join(f"{start} {end}" for start, end in fragments)
    words = " ".join(text[start:end] for start, end in fragments)
    return f"{name}\t{_name(mention.entity.type or _UNTYPED, losses)} {offsets}\t{words}"


def _relations(document: Document, losses: Losses) -> Iterator[tuple[str, Mention, Mention]]:
    for link in document.links:
        if link.label:
            losses.add("link labels")
        label = _name(link.type, losses)
        if label == _MEMBER or label.lower() in _IDENTITY:
            label = losses.altered("link types that it reserves", label, f"{label}-link")
        yield label, link.source, link.target
    for entity in document.entities:
        for member in entity.members:
            if entity.mentions and member.mentions:
                yield _MEMBER, entity.mentions[0], member.mentions[0]


def _normalization(entity: Entity, name: str, mention: str, losses: Losses) -> list[str]:
    if re.fullmatch(r"\S+:\S+", entity.identity or ""):
        return [f"{name}\tReference {mention} {entity.identity}\t{' '.join(entity.name.split())}"]
    losses.add("identities that are not database:key")
    return []


def _name(label: str, losses: Losses) -> str:
    return losses.altered("punctuation in labels", label, re.sub(r"[^\w-]", "_", label) or "_")
