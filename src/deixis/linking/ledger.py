"""The linker's decisions in text order, and the records that they amount to."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from deixis.core import Document, EntityRecord, MentionKind, MentionRecord, Span


class Entry(NamedTuple):
    """A possible mention, and what became of it.

    Attributes:
        id: Its number among all the possible mentions of a text.
        entity: The id of its entity's first mention.
        is_doubtful: Whether it counts as a mention only once it is in a chain.
        types: Log-probabilities of the model's entity types, from this mention alone.
        members: The entities that make up the plural entity that it starts.
    """

    id: int
    entity: int
    span: Span
    head: Span | None = None
    kind: MentionKind | None = None
    score: float | None = None
    is_doubtful: bool = False
    types: tuple[float, ...] = ()
    members: tuple[int, ...] = ()

    def moved(self, offset: int, ids: Sequence[int] | None = None) -> Entry:
        """The same entry further along a text, and with each id looked up in `ids`."""
        (start, end), head = self.span, self.head
        entry = self._replace(
            span=(start + offset, end + offset), head=head and (head[0] + offset, head[1] + offset)
        )
        if ids is None:
            return entry
        members = tuple(ids[member] for member in self.members)
        return entry._replace(id=ids[self.id], entity=ids[self.entity], members=members)


def next_free_id(document: Document) -> int:
    """A number above the ids of all of a document's mentions and entities."""
    ids = [m.id for m in document.mention_records] + [e.id for e in document.entity_records]
    return 1 + max(ids, default=-1)


def to_records(entries: Sequence[Entry], types: Sequence[str], *, renumber: bool) -> dict[str, Any]:
    """The fields of a document that has these mentions, less the doubtful ones that stayed alone.

    Args:
        entries: In the order in which they were decided.
        types: The names of the model's entity types.
        renumber: Close the gaps in the ids, which a stream must not do.
    """
    sizes = Counter(entry.entity for entry in entries)
    groups: dict[int, list[Entry]] = {}
    ids: dict[int, int] = {}
    mentions: list[MentionRecord] = []
    for entry in entries:
        number, entity, span, head, kind, score, is_doubtful, _, _ = entry
        if is_doubtful and entity == number and sizes[entity] == 1:
            continue
        if entity not in ids:
            ids[entity], groups[entity] = len(ids) if renumber else entity, []
        groups[entity].append(entry)
        number = len(mentions) if renumber else number
        mentions.append(MentionRecord(number, ids[entity], (span,), head, kind, score))
    entities = []
    for entity, group in groups.items():
        votes = group[0].types
        if len(group) > 1:
            votes = tuple(map(sum, zip(*(entry.types for entry in group), strict=True)))
        name = types[votes.index(max(votes))] or None if votes else None
        members = tuple(ids[member] for member in group[0].members if member in ids)
        entities.append(EntityRecord(ids[entity], type=name, members=members))
    return {
        "mention_records": tuple(mentions),
        "entity_records": tuple(entities),
        "link_records": (),
    }
