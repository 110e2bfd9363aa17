"""Writes the `Entity`, `Bridge` and `SplitAnte` attributes of a CorefUD file."""

import re
from collections import defaultdict
from urllib.parse import quote

from deixis.formats.brackets import Bracket, Nesting, cells
from deixis.formats.corefud.conllu import nearest_mention, syntactic_head
from deixis.formats.draft import indices
from deixis.formats.grid import Grid, GridMention

_RESERVED = re.compile(r"[%,()|<\s-]")
_POSITION_FIELDS = ("head", "minspan")


class EntityWriter:
    """Turns one document's coreference into attributes.

    Args:
        grid: The document.
        fields: The fields of an opening bracket.
        used_numbers: The entity numbers of the file so far, which this adds to.
    """

    def __init__(self, grid: Grid, fields: list[str], used_numbers: set[int]) -> None:
        self.grid, self.fields, self.losses = grid, fields, grid.losses
        self.entities = {entity.id: entity for entity in grid.document.entity_records}
        numbers = grid.entity_numbers()
        if fields[0] == "GRP":
            self.labels = {entity: str(number) for entity, number in numbers.items()}
        else:
            # An `eid` is unique in the whole file, not just in its document.
            clash = not used_numbers.isdisjoint(numbers.values())
            shift = max(used_numbers) + 1 - min(numbers.values()) if clash else 0
            self.labels = {entity: f"e{number + shift}" for entity, number in numbers.items()}
            used_numbers.update(number + shift for number in numbers.values())
        self.written: dict[int, GridMention] = {}
        self.starts: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)

    def attributes(self) -> dict[int, list[str]]:
        """The attributes to add to each token that gets any."""
        found: defaultdict[int, list[str]] = defaultdict(list)
        for index, cell in cells(self._brackets()).items():
            found[index].append(f"Entity={''.join(cell)}")
        for name, relations in (("Bridge", self._bridges()), ("SplitAnte", self._splits())):
            for index, items in relations.items():
                found[index].append(f"{name}={','.join(items)}")
        return found

    def _brackets(self) -> list[Bracket]:
        nesting = Nesting()
        brackets = []
        discontinuous: defaultdict[tuple[int, int], list[GridMention]] = defaultdict(list)
        for mention in self.grid.mentions:
            entity, count = mention.record.entity, len(mention.ranges)
            label, details = self.labels[entity], self._details(mention)
            parts = [
                Bracket(
                    first, stop - 1, f"{label}[{part}/{count}]" if count > 1 else label, details
                )
                for part, (first, stop) in enumerate(mention.ranges, 1)
            ]
            alike = discontinuous[entity, count]
            if any(_interleave(other, mention) for other in alike) or not nesting.accept(parts):
                self.losses.add("crossing mentions of one entity")
                continue
            if count > 1:
                alike.append(mention)
            brackets += parts
            self.written[mention.record.id] = mention
            self.starts[entity].append((mention.extent[0], mention.record.id))
        return brackets

    def _details(self, mention: GridMention) -> str:
        """What follows the label in an opening bracket."""
        entity = self.entities[mention.record.entity]
        known = {"etype": entity.type, "identity": entity.identity}
        values = {name: value for name, value in known.items() if value}
        for name, value in mention.record.attributes.items():
            if name and name not in _POSITION_FIELDS:
                values[name] = value
            else:
                self.losses.add("some mention attributes")
        positions = self._positions(mention)
        written = {
            name: _escape(values.pop(name))
            for name in self.fields[1:]
            if name in values and name != "other"
        }
        written |= {name: positions.pop(name) for name in self.fields[1:] if name in positions}
        if "other" in self.fields:
            written["other"] = ",".join(
                _escape(name).replace(":", "%3A") + (f":{_escape(value)}" if value else "")
                for name, value in (values | positions).items()
            )
        else:
            for name in values | positions:
                self.losses.add(f"{name!r} under this file's global.Entity")
        return "".join(f"-{written.get(name, '')}" for name in self.fields[1:]).rstrip("-")

    def _positions(self, mention: GridMention) -> dict[str, str]:
        """The `head` and `minspan` fields, where a reader could not do without them."""
        grid, record = self.grid, mention.record
        words = indices(mention.ranges)
        place = {index: str(position) for position, index in enumerate(words, 1)}
        minimal = [index for index in indices(grid.cover(record.minimal)) if index in place]
        implied = syntactic_head(grid.tokens, minimal or words)
        heads = indices(grid.cover([record.head] if record.head else []))
        if record.head_token in grid.position:
            heads = [grid.position[record.head_token]]
        head = next((index for index in reversed(heads) if index in place), implied)
        positions = {"minspan": ",".join(place[index] for index in minimal)} if minimal else {}
        if "head" in self.fields or head != implied:
            positions["head"] = "1" if head is None else place[head]
        return positions

    def _bridges(self) -> dict[int, list[str]]:
        bridges: defaultdict[int, list[str]] = defaultdict(list)
        for link in self.grid.document.link_records:
            source, target = self.written.get(link.source), self.written.get(link.target)
            if link.type != "bridging" or not source or not target:
                self.losses.add("links other than bridging")
                continue
            index, ends = source.extent[0], (target.record, source.record)
            if any(nearest_mention(self.starts[end.entity], index) != end.id for end in ends):
                self.losses.add("which mention of its anchor a bridging link points to")
            label = f":{_escape(link.label)}" if link.label else ""
            bridges[index].append("<".join(self.labels[end.entity] for end in ends) + label)
        return bridges

    def _splits(self) -> dict[int, list[str]]:
        splits: defaultdict[int, list[str]] = defaultdict(list)
        for entity, starts in self.starts.items():
            for member in self.entities[entity].members:
                if member in self.starts:
                    splits[starts[0][0]].append(f"{self.labels[member]}<{self.labels[entity]}")
        return splits


def _interleave(earlier: GridMention, later: GridMention) -> bool:
    """Whether a reader could mix up the parts of two mentions: they overlap, and not in a gap."""
    first, stop = later.extent
    return any(start < stop and first < end for start, end in earlier.ranges)


def _escape(value: str) -> str:
    return _RESERVED.sub(lambda match: "%2D" if match[0] == "-" else quote(match[0]), value)
