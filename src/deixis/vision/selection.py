"""Turns the merits of boxes into each mention's regions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from deixis.core import Document, Mention
from deixis.metrics.objects import SHOWN
from deixis.runtime.interface import Floats
from deixis.vision import boxes as geometry
from deixis.vision.phrases import Phrase

_CONSIDERED = 60
_SAME_THING = 0.4
_MOST_RUNNERS_UP = 2
# How far a logit may fall short of the best: for a runner-up, for one of several things, and for
# one of a stated number of things.
_RUNNER_UP, _ONE_OF_SEVERAL, _ONE_OF_A_NUMBER = 1.0, 2.0, 5.0


class Choice(NamedTuple):
    """Indices of the boxes that show an entity, and of those that nearly did, best first."""

    shown: tuple[int, ...]
    runners_up: tuple[int, ...] = ()


def choose(phrases: Sequence[Phrase], merits: Floats, boxes: Floats) -> Choice:
    """The boxes of the entity that some phrases name. A merit of minus infinity rules one out."""
    best_first = np.argsort(-merits, kind="stable")[
        : max(_CONSIDERED, int((merits == merits.max()).sum()))
    ]
    best_first = best_first[np.isfinite(merits[best_first])]
    if 2 * sum(phrase.is_plural for phrase in phrases) <= len(phrases):
        order = best_first[geometry.distinct(boxes[best_first], 1 + _MOST_RUNNERS_UP, _SAME_THING)]
        near = order[merits[order] >= merits[order[0]] - _RUNNER_UP].tolist()
        return Choice(tuple(near[:1]), tuple(near[1:]))
    count = next((phrase.count for phrase in phrases if phrase.is_plural and phrase.count), None)
    margin = _ONE_OF_A_NUMBER if count else _ONE_OF_SEVERAL
    near_best = best_first[merits[best_first] >= merits[best_first[0]] - margin]
    return Choice(tuple(_individuals(near_best, merits, boxes)[:count]))


def _individuals(order: np.ndarray, merits: Floats, boxes: Floats) -> list[int]:
    """Distinct things among boxes: no box round two good ones, nor part of a better one."""
    order = order[geometry.distinct(boxes[order], len(order), 0.6)]
    own, areas = boxes[order], geometry.areas(boxes[order])
    holds = geometry.intersection(own[:, None], own[None]) / areas > 0.85
    np.fill_diagonal(holds, False)
    is_good = merits[order] >= merits[order][:, None] - _RUNNER_UP
    is_group = (holds & is_good & (areas > areas[:, None] / 8)).sum(1) > 1
    is_part = (np.triu(holds) & ~is_group[:, None] & (areas > areas[:, None] / 4)).any(0)
    kept = order[~is_group & ~is_part]
    return list((kept if len(kept) else order[:1]).tolist())


def by_entity(document: Document, phrases: Sequence[Phrase]) -> dict[int, list[int]]:
    """The indices of each entity's phrases, by its id in a document that may have been relinked."""
    entity_of = {mention.id: mention.entity.id for mention in document.mentions}
    groups: dict[int, list[int]] = {}
    for index, phrase in enumerate(phrases):
        groups.setdefault(entity_of[phrase.mention.id], []).append(index)
    return groups


def with_choices(
    document: Document, phrases: Sequence[Phrase], choices: Mapping[int, Choice]
) -> Document:
    """Give every mention the regions of its entity, whose ids are the indices in its choice.

    "They" and "a cat and a dog", which have no noun of their own, take those of their members.
    """
    named = by_entity(document, phrases)
    records = []
    for entity in document.entities:
        choice = choices.get(entity.id)
        if entity.id not in named:
            parts = entity.members or [m.entity for own in entity.mentions for m in _conjuncts(own)]
            shown = (
                index for part in parts if part.id in choices for index in choices[part.id].shown
            )
            choice = Choice(tuple(dict.fromkeys(shown)))
        shown_in, runners_up = choice or Choice(())
        attributes = {SHOWN: str(len(shown_in))} if runners_up else {}
        records += [
            replace(mention.record, regions=shown_in + runners_up, attributes=attributes)
            for mention in entity.mentions
        ]
    return document.replace(mention_records=tuple(sorted(records, key=lambda record: record.id)))


def _conjuncts(mention: Mention) -> list[Mention]:
    """The outermost mentions inside one."""
    parts: list[Mention] = []
    for other in mention.document.mentions if mention.kind != "pronoun" else ():
        is_inside = (
            other is not mention and mention.start <= other.start and other.end <= mention.end
        )
        if is_inside and not (parts and other.start < parts[-1].end):
            parts.append(other)
    return parts
