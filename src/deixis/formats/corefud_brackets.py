"""The `Entity`, `Bridge` and `SplitAnte` attributes of CorefUD: reading."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from deixis.core import EntityRecord, LinkRecord, Span
from deixis.formats.draft import Draft, number_labels, runs
from deixis.formats.source import Source

_CHUNK = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_RELATION = re.compile(r"([^<]+)<([^<:]+)(?::(.*))?")


@dataclass
class _Mention:
    label: str
    values: dict[str, str]
    line: int
    parts: int = 1
    ranges: list[Span] = field(default_factory=list)


class BracketReader:
    """Collects one document's coreference, word by word."""

    def __init__(self, source: Source) -> None:
        self.source = source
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
                f"cannot read 'Entity={value}'; write brackets such as (e1-person-1 and e1)", line
            )
        for opening, closes, closing in _CHUNK.findall(value):
            if opening:
                closing = self._open(opening.split("-", len(fields) - 1), fields, index, line)
            if closes or not opening:
                self._close(closing, index, line)

    def _open(self, values: list[str], fields: list[str], index: int, line: int) -> str:
        key = values[0]
        part = _PART.fullmatch(key)
        named = {name: value for name, value in zip(fields[1:], values[1:], strict=False) if value}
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

    def finish(self, draft: Draft) -> None:
        """Add the mentions, entities and links to a draft that has all its tokens."""
        for line, key in sorted((o[2], key) for key, opened in self.open.items() for o in opened):
            self.source.flaw(
                f"'({key}' is never closed; add '{key})' to the mention's last word", line
            )
        for mention in (m for waiting in self.waiting.values() for m in waiting):
            self.source.flaw(
                f"this mention of {mention.label} has {len(mention.ranges)} of its {mention.parts} parts; add the rest",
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
            mention_id = self._add_mention(draft, mention, ids[mention.label])
            by_label.setdefault(mention.label, []).append((mention.ranges[0][0], mention_id))
        members = self._add_relations(draft, by_label)
        for label, entity in ids.items():
            values = {name: unquote(value) for name, value in properties[label].items()}
            parts = tuple(ids[member] for member in members.get(label, ()))
            draft.entities[entity] = EntityRecord(
                entity, None, values.get("etype"), values.get("identity"), parts
            )

    def _add_mention(self, draft: Draft, mention: _Mention, entity: int) -> int:
        words = [index for first, stop in mention.ranges for index in range(first, stop)]
        minimal = self._positions(mention, "minspan", words)
        head = self._positions(mention, "head", words) or [
            index
            for index in minimal or words
            if (parent := draft.tokens[index].parent) is not None
            and parent not in (minimal or words)
        ]
        return draft.add_mention(
            entity,
            mention.ranges,
            head=head[0] if head else None,
            minimal=runs(minimal),
            attributes={name: unquote(value) for name, value in mention.values.items()},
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

    def _add_relations(
        self, draft: Draft, by_label: dict[str, list[tuple[int, int]]]
    ) -> dict[str, list[str]]:
        """Add the bridging links, and return the members of each plural entity."""
        members: dict[str, list[str]] = {}
        for name, item, index, line in self.relations:
            match = _RELATION.fullmatch(item)
            if not match or match[1] not in by_label or match[2] not in by_label:
                self.source.flaw(
                    f"'{name}={item}' does not join two entities of this document; write it as e1<e2",
                    line,
                )
                continue
            anchor, anaphor, label = match.groups()
            if name == "Bridge":
                source, target = _latest(by_label[anaphor], index), _latest(by_label[anchor], index)
                draft.links.append(LinkRecord(source, target, "bridging", label and unquote(label)))
            elif anchor not in members.setdefault(anaphor, []):
                members[anaphor].append(anchor)
        return members


def _latest(mentions: list[tuple[int, int]], index: int) -> int:
    """The last mention to start by this token, or else the first."""
    return next((i for first, i in reversed(mentions) if first <= index), mentions[0][1])
