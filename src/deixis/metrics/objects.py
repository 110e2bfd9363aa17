"""Object-based chains, in which mentions corefer if they have the same boxes.

Ilinykh and Loáiciga set these beside the text-based chains that a document's entities give.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from msgspec.structs import replace

from deixis.core import Document, EntityRecord, Mention, Region

# The attribute of a mention that says how many of its regions show it, if the rest are runners-up.
SHOWN = "shown"

Kind = Literal["no box", "different boxes", "shared box"]


@dataclass(frozen=True)
class Inconsistency:
    """A place where the two kinds of chain differ.

    Attributes:
        kind: "no box" if some or all of a chain's mentions have none; "different boxes" if its
            mentions have unequal boxes; "shared box" if several entities have the same boxes.
        groups: The mentions, parted by their boxes, or for "shared box" by their entities.
    """

    kind: Kind
    document: str | None
    groups: list[list[dict[str, Any]]]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def shown_by(mention: Mention) -> tuple[Region, ...]:
    """The regions that show a mention, without any runners-up."""
    count = mention.record.attributes.get(SHOWN, "")
    return mention.regions[: int(count)] if count.isdecimal() else mention.regions


def object_chains(document: Document) -> Document:
    """The document with only its grounded mentions, and an entity for each set of boxes."""
    entities: dict[object, int] = {}
    mentions = tuple(
        replace(mention.record, entity=entities.setdefault(boxes, len(entities)), score=None)
        for mention in document.mentions
        if (boxes := _boxes(mention))
    )
    return document.replace(
        mention_records=mentions,
        entity_records=tuple(map(EntityRecord, entities.values())),
        link_records=(),
    )


def inconsistencies(documents: Iterable[Document]) -> list[Inconsistency]:
    """List where the text-based and the object-based chains differ."""
    found: list[Inconsistency] = []
    for document in documents:
        cases: list[tuple[Kind, list[list[Mention]]]] = []
        for chain in document.chains:
            groups = _grouped(chain.mentions, _boxes)
            if not all(map(_boxes, chain.mentions)):
                cases.append(("no box", groups))
            elif len(groups) > 1:
                cases.append(("different boxes", groups))
        objects = _grouped(filter(_boxes, document.mentions), _boxes)
        entities = (_grouped(mentions, lambda mention: mention.entity) for mentions in objects)
        cases += [("shared box", groups) for groups in entities if len(groups) > 1]
        found += [
            Inconsistency(kind, document.id, [list(map(_cited, group)) for group in groups])
            for kind, groups in cases
        ]
    return found


def _boxes(mention: Mention) -> frozenset[object]:
    return frozenset((region.image, region.box) for region in shown_by(mention))


def _grouped(mentions: Iterable[Mention], key: Callable[[Mention], object]) -> list[list[Mention]]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[key(mention)].append(mention)
    return list(groups.values())


def _cited(mention: Mention) -> dict[str, Any]:
    return {"text": mention.text, "start": mention.start, "end": mention.end}
