"""The lemma baseline: mentions corefer if they share a head lemma and a story."""

import numpy as np

from deixis.events.model import Comparison
from deixis.events.sparse import numbered
from deixis.runtime.interface import Floats


def same_lemma(found: Comparison) -> Floats:
    """A `Rescore` that answers 1 or 0."""
    if not found.mentions:
        return found.chances
    stories = found.stories.labels[found.mentions.article].tolist()
    keys = numbered(zip(stories, found.mentions.lemmas, strict=True))
    same: Floats = (keys[found.first] == keys[found.second]).astype(np.float32)
    return same
