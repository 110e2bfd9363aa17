"""Collects the choices that a ranker meets while it watches a scene, with the right answers."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deixis.benchmarks.dialogue.corpus import Scene
from deixis.benchmarks.dialogue.viewer import Viewer
from deixis.dialogue.ranking import Ranker
from deixis.dialogue.referent import Reference
from deixis.runtime.interface import Floats


class Example(NamedTuple):
    """A row of features for each option, and which options are right."""

    features: Floats
    right: NDArray[np.bool_]


def rehearse(viewer: Viewer, scene: Scene, ranker: Ranker, *, looks_ahead: bool) -> list[Example]:
    """Watch a scene and forget it. Earlier mistakes stand, so that the ranker learns to recover."""
    asked: list[tuple[Reference, list[str | None], Floats]] = []

    def listen(reference: Reference, features: Floats) -> Floats:
        options = [o.referent.identity or "" if o.referent else None for o in reference.options]
        asked.append((reference, options, features))
        return ranker(reference, features)

    examples = []
    with viewer.rehearsal(scene):
        characters = {identity: name for name, identity in viewer.identities.items()}
        # An entity that is new in this scene is whoever most of its mentions mean.
        votes: dict[str | None, Counter[str]] = defaultdict(Counter)
        watched = viewer.watch(scene, listen, looks_ahead=looks_ahead)
        for turn, answers in zip(scene.turns, watched, strict=True):
            for character, identity in answers:
                if identity and identity not in characters:
                    votes[identity][character] += 1
            meant = characters | {i: counts.most_common(1)[0][0] for i, counts in votes.items()}
            for reference, options, features in asked:
                if reference.given:
                    right = [meant.get(o) == turn.labels[reference.given] for o in options]
                    right = right if any(right) else [option is None for option in options]
                    examples.append(Example(features, np.array(right)))
            asked.clear()
    return [example for example in examples if example.right.any()]
