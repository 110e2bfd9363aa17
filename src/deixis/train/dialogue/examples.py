"""Collects the choices that a ranker meets while it watches a scene, with the right answers."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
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


def rehearse(
    viewer: Viewer, scenes: Sequence[Scene], ranker: Ranker, *, looks_ahead: bool
) -> list[Example]:
    """Watch some scenes and forget them. Mistakes stand, so that the ranker learns to recover."""
    asked: list[tuple[Reference, list[str | None], Floats]] = []

    def listen(reference: Reference, features: Floats) -> Floats:
        options = [o.referent.identity or "" if o.referent else None for o in reference.options]
        asked.append((reference, options, features))
        return ranker(reference, features)

    examples = []
    with viewer.rehearsal(*scenes):
        characters = {identity: name for name, identity in viewer.identities.items()}
        # An entity that is new in these scenes is whoever most of its mentions mean.
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for scene in scenes:
            watched = viewer.watch(scene, listen, looks_ahead=looks_ahead)
            for turn, answers in zip(scene.turns, watched, strict=True):
                for character, identity in answers:
                    if identity and identity not in characters:
                        votes[identity][character] += 1
                doubles = {i: counts.most_common(1)[0][0] for i, counts in votes.items()}
                for reference, options, features in asked:
                    if not reference.given:
                        continue
                    character = turn.labels[reference.given]
                    right = _right(options, character, characters, doubles)
                    # Someone known who is missing from the options is not new, though a name is.
                    is_new = right[-1] and options[-1] is None and not reference.name
                    if not (is_new and viewer.has_heard_of(turn.speaker, character)):
                        examples.append(Example(features, np.array(right)))
                asked.clear()
    return [example for example in examples if example.right.any()]


def _right(options: list[str | None], character: str, *meanings: Mapping[str, str]) -> list[bool]:
    """The character's own entity; failing that, one made for it since; failing that, a new one."""
    for meant in meanings:
        if any(right := [meant.get(option or "") == character for option in options]):
            return right
    return [option is None for option in options]
