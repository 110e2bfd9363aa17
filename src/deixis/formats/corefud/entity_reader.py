"""Reads the `Entity`, `Bridge` and `SplitAnte` attributes of a CorefUD file."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from deixis.core import EntityRecord, LinkRecord, Span
from deixis.formats.corefud.conllu import nearest_mention, syntactic_head
from deixis.formats.draft import Draft, indices, number_labels, runs
from deixis.formats.source import Source

_CHUNK = re.compile(r"\(([^()]++)(\))?|(?<![^()])([^()]++)\)")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_RELATION = re.compile(r"([^<]+)<([^<:]+)(?::(.*))?")


@dataclass(eq=False)
class _Mention:
    label: str
    values: dict[str, str]
    line: int
    parts: int = 1
    ranges: list[Span] = field(default_factory=list)


class EntityReader:
    """Collects one document's coreference, word by word."""

    def __init__(self, source: Source, draft: Draft) -> None:
        self.source, self.draft = source, draft
        self.mentions: list[_Mention] = []
        self.open: dict[str, list[tuple[_Mention, int, int]]] = {}
        self.waiting: dict[str, list[_Mention]] = {}
        self.relations: list[tuple[str, str, int, int]] = []

    def add(self, name: str, value: str, fields: list[str], index: int, line: int) -> None:
        """Take one attribute of the token with this index."""
        if name != "Entity":
            self.relations += ((name, item, index, line) for item in value.split(","))
            return
        if _CHUNK.sub("", value) or not value:
            raise self.source.error(
                f"cannot read 'Entity={value[:60]}'; write brackets such as (e1-person-1 and e1)",
                line,
            )
        for opening, closes, closing in _CHUNK.findall(value):
            if opening:
                closing = self._open(opening.split("-", len(fields) - 1), fields, index, line)
            if closes or not opening:
                self._close(closing, index, line)

    def _open(self, values: list[str], fields: list[str], index: int, line: int) -> str:
        key = values[0]
        part = _PART.fullmatch(key)
        named = _named_values(fields, values)
        mention = _Mention(part[1] if part else key, named, line, int(part[3]) if part else 1)
        if part and int(part[2]) > 1:
            earlier = [
                m
                for m in self.waiting.get(mention.label, ())
                if (len(m.ranges) + 1, m.parts) == (int(part[2]), mention.parts)
            ]
            if not earlier:
                raise self.source.error(
                    f"'({key}' follows no part {int(part[2]) - 1}; number a mention's parts from 1",
                    line,
                )
            mention = earlier[-1]
            self.waiting[mention.label].remove(mention)
        else:
            self.mentions.append(mention)
        self.open.setdefault(key, []).append((mention, index, line))
        return key

    def _close(self, key: str, index: int, line: int) -> None:
        if not self.open.get(key):
            self.source.flaw(f"'{key})' closes nothing; add '({key}' or remove it", line)
            return
        mention, first, _ = self.open[key].pop()
        mention.ranges.append((first, index + 1))
        if len(mention.ranges) < mention.parts:
            self.waiting.setdefault(mention.label, []).append(mention)

    def finish(self) -> None:
        """Add the mentions, entities and links to the draft, once it has all its tokens."""
        for line, key in sorted((o[2], key) for key, opened in self.open.items() for o in opened):
            self.source.flaw(
                f"'({key}' is never closed; add '{key})' to the mention's last word", line
            )
        for mention in (m for waiting in self.waiting.values() for m in waiting):
            self.source.flaw(
                f"this mention of {mention.label} has {len(mention.ranges)} of its "
                f"{mention.parts} parts; add the rest",
                mention.line,
            )
        mentions = [m for m in self.mentions if len(m.ranges) >= max(1, m.parts)]
        ids = number_labels((m.label for m in mentions), "e")
        properties: dict[str, dict[str, str]] = {label: {} for label in ids}
        by_label: dict[str, list[tuple[int, int]]] = {}
        for mention in mentions:
            for name in ("etype", "identity"):
                value = mention.values.get(name)
                # A mention that disagrees with its entity keeps its own value as an attribute.
                if value and properties[mention.label].setdefault(name, value) == value:
                    del mention.values[name]
            mention_id = self._add_mention(mention, ids[mention.label])
            by_label.setdefault(mention.label, []).append((mention.ranges[0][0], mention_id))
        members = self._add_relations(by_label)
        for label, entity in ids.items():
            values = properties[label]
            parts = tuple(ids[member] for member in members.get(label, ()))
            self.draft.entities[entity] = EntityRecord(
                entity, None, values.get("etype"), values.get("identity"), parts
            )

    def _add_mention(self, mention: _Mention, entity: int) -> int:
        words = indices(mention.ranges)
        minimal = self._positions(mention, "minspan", words)
        head = self._positions(mention, "head", words)
        return self.draft.add_mention(
            entity,
            runs(words),
            head=head[0] if head else syntactic_head(self.draft.tokens, minimal or words),
            minimal=runs(minimal),
            attributes=mention.values,
        )

    def _positions(self, mention: _Mention, name: str, words: list[int]) -> list[int]:
        """The tokens that a field counts out, from 1, among a mention's words."""
        value = mention.values.pop(name, "")
        positions = value.split(",") if value else []
        if all(p.isdecimal() and len(p) < 10 and 1 <= int(p) <= len(words) for p in positions):
            return [words[int(position) - 1] for position in positions]
        self.source.flaw(
            f"the {name} of {mention.label} is {value!r}; give a position from 1 to {len(words)}",
            mention.line,
        )
        return []

    def _add_relations(self, by_label: dict[str, list[tuple[int, int]]]) -> dict[str, list[str]]:
        """Add the bridging links, and return the members of each plural entity."""
        members: dict[str, list[str]] = {}
        for name, item, index, line in self.relations:
            match = _RELATION.fullmatch(item)
            if not match or match[1] not in by_label or match[2] not in by_label:
                self.source.flaw(
                    f"'{name}={item}' does not join two entities of this document; "
                    "write it as e1<e2",
                    line,
                )
                continue
            anchor, anaphor, label = match.groups()
            if name == "Bridge":
                source, target = (
                    nearest_mention(by_label[anaphor], index),
                    nearest_mention(by_label[anchor], index),
                )
                self.draft.links.append(
                    LinkRecord(source, target, "bridging", label and unquote(label))
                )
            elif anchor not in members.setdefault(anaphor, []):
                members[anaphor].append(anchor)
        return members


def _named_values(fields: list[str], values: list[str]) -> dict[str, str]:
    """The fields of an opening bracket after the entity's label, with `other` taken apart."""
    named: dict[str, str] = {}
    for name, value in zip(fields[1:], values[1:], strict=False):
        if name == "other":
            pairs = (item.partition(":") for item in value.split(",") if item)
            named.update((unquote(key), unquote(value)) for key, _, value in pairs)
        elif value:
            named[name] = unquote(value)
    return named
