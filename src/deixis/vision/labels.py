"""Matches phrases to the labels of boxes, as in Annex I of Ramisa, Wang et al. (2015).

A label such as "stop sign" matches itself, its last word, and its synonyms and hyponyms in WordNet.
"""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from deixis.core import DeixisError, DeixisWarning, Region
from deixis.formats.pictures.coco import CROWD
from deixis.text.wordnet import wordnet
from deixis.vision.phrases import Phrase
from deixis.vision.words import noun_lemma

# The MSCOCO categories that do not mean the first sense of their name as a physical thing.
_SENSES = {
    "traffic light": "traffic_light.n.01",
    "tv": "television_receiver.n.01",
    "mouse": "mouse.n.04",
    "remote": "remote_control.n.01",
    "kite": "kite.n.03",
    "tie": "necktie.n.01",
    "banana": "banana.n.02",
    "broccoli": "broccoli.n.02",
    "carrot": "carrot.n.03",
    "hot dog": "hotdog.n.02",
    "donut": "doughnut.n.02",
    "cake": "cake.n.03",
    "bowl": "bowl.n.03",
    "toaster": "toaster.n.02",
    "toilet": "toilet.n.02",
    "book": "book.n.02",
    "cell phone": "cellular_telephone.n.01",
    "sports ball": "ball.n.01",
    "microwave": "microwave.n.02",
    "potted plant": "plant.n.02",
}
_THINGS = frozenset(
    f"noun.{kind}"
    for kind in ("Tops", "animal", "artifact", "body", "food", "object", "person", "plant")
)
# A word's rarer senses would make a person of a "dog" and a plant of a "table".
_SENSES_OF_A_WORD = 2


def label_matches(phrases: Sequence[Phrase], regions: Sequence[Region]) -> np.ndarray:
    """For each phrase and region, whether the region's label names the phrase's noun.

    Without WordNet, this warns and compares the words alone.
    """
    labels = [_plain(region.label or "") for region in regions]
    distinct = set(labels) - {""}
    rows = []
    for phrase in phrases:
        names = (" ".join((*phrase.modifiers[-1:], phrase.noun)), phrase.noun)
        found = {label for label in distinct if label in names}
        found = found or {label for label in distinct if label.split()[-1] == phrase.noun}
        if distinct and not found:
            try:
                found = _by_meaning(names, distinct)
            except DeixisError as error:
                warnings.warn(
                    f"labels match only their own words: {error}", DeixisWarning, stacklevel=1
                )
        is_denied = phrase.is_absent or phrase.mention.kind == "name"
        rows.append([label in found and not is_denied for label in labels])
    return np.array(rows, bool).reshape(len(phrases), len(regions))


def _plain(label: str) -> str:
    *first, last = label.lower().removeprefix(CROWD).replace("_", " ").split() or [""]
    last = noun_lemma(last, "NNS")
    return " ".join([*first[first[:1] in (["a"], ["an"], ["the"]) :], last])


def _by_meaning(names: Sequence[str], labels: set[str]) -> set[str]:
    """The labels above the first sense of a phrase's noun that lies under any."""
    senses = next(filter(None, map(_physical_senses, names)), [])[:_SENSES_OF_A_WORD]
    for number, sense in enumerate(senses):
        above = {sense, *sense.closure(lambda synset: synset.hypernyms())}
        found = {label for label in labels if _meaning(label) in above}
        if found - ({"person"} if number else set()):
            return found
    return set()


@lru_cache(maxsize=4096)
def _meaning(label: str) -> object:
    if label in _SENSES:
        return wordnet().synset(_SENSES[label])
    return next(iter(_physical_senses(label) or _physical_senses(label.split()[-1])), None)


def _physical_senses(name: str) -> list[Any]:
    return [s for s in wordnet().synsets(name.replace(" ", "_"), "n") if s.lexname() in _THINGS]
