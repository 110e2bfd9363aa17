"""Makes up phrases such as "the top left dog", which captions seldom use, from plurals' boxes."""

from collections.abc import Iterator
from random import Random

import numpy as np

from deixis.core import Document, EntityRecord, MentionRecord
from deixis.runtime.interface import Floats
from deixis.train.vision.captions import Example
from deixis.vision import boxes as geometry

_DIRECTIONS = {
    "left": (-1, 0),
    "right": (1, 0),
    "top": (0, -1),
    "bottom": (0, 1),
    "top left": (-1, -1),
    "top right": (1, -1),
    "bottom left": (-1, 1),
    "bottom right": (1, 1),
}
# The least lead, in shares of the picture, at which a position word picks out one box.
_CLEAR_LEAD = 0.08
_PER_ENTITY, _MOST_BOXES = 4, 6


def positioned(example: Example, random: Random) -> Document:
    """A sentence for each of a few ways of picking among the boxes of each plural entity."""
    source = example.gold[0].document
    plurals = {
        gold.entity: (phrase, gold)
        for phrase, gold in zip(example.phrases, example.gold, strict=True)
        if phrase.is_plural and phrase.head == phrase.noun_at and len(gold.regions) > 1
    }
    text = ""
    mentions: list[MentionRecord] = []
    for phrase, gold in plurals.values():
        boxes = geometry.unit_boxes(gold.regions, source)
        # Some plurals have a box round the whole group as well.
        if (geometry.overlaps(boxes, boxes) > 0.3).sum() > len(boxes) or len(boxes) > _MOST_BOXES:
            continue
        head = source.tokens[phrase.head]
        choices = list(_choices(boxes, phrase.noun, source.text[head.start : head.end], random))
        for words, picked in random.sample(choices, min(_PER_ENTITY, len(choices))):
            span, number = (len(text), len(text) + len(words)), len(mentions)
            regions = tuple(gold.regions[index].id for index in picked)
            mentions.append(MentionRecord(number, number, (span,), regions=regions))
            text += f"{words} can be seen.\n"
    return Document(
        text,
        source.id,
        images=source.images,
        regions=source.regions,
        mention_records=tuple(mentions),
        entity_records=tuple(map(EntityRecord, range(len(mentions)))),
    )


def _choices(
    boxes: Floats, noun: str, nouns: str, random: Random
) -> Iterator[tuple[str, list[int]]]:
    centres = geometry.centres(boxes)
    merits = {word: centres @ np.array(way) for word, way in _DIRECTIONS.items()}
    if len(boxes) % 2:
        merits["middle"] = -np.linalg.norm(centres - centres.mean(0), axis=1)
    for word, merit in merits.items():
        order = np.argsort(-merit).tolist()
        leads = -np.diff(merit[order])
        # "top left" should be both at the top and on the left.
        is_apt = all(merits[w][order[0]] > merits[w].mean() + 0.02 for w in word.split())
        if leads[0] > _CLEAR_LEAD and is_apt:
            where = "in" if word == "middle" else "on"
            forms = (f"The {word} {noun}", f"The {noun} {where} the {word}")
            yield random.choice(forms), order[:1]
        if len(leads) > 1 and leads[1] > _CLEAR_LEAD and word in ("left", "right"):
            yield f"The two {word} {nouns}", order[:2]
    areas = geometry.areas(boxes)
    for word, merit in (("larger", np.log(areas)), ("smaller", -np.log(areas))):
        order = np.argsort(-merit).tolist()
        if merit[order[0]] - merit[order[1]] > np.log(2):
            yield f"The {word} {noun}", order[:1]
