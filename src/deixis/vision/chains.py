"""Which phrases name the same thing: by their words, and then by their regions too."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats, Ints
from deixis.vision import boxes as geometry
from deixis.vision.expectations import Inputs, upper
from deixis.vision.ranking import SAME_BOX, Evidence, Ranking

_SUREST = 8.0


def by_words(inputs: Inputs, same: Floats, heads: Heads) -> Floats:
    """Each pair's logit, revised by what the other pairs say. No picture is used."""
    return heads.run("words", features=word_features(inputs, same))[0]


def by_picture(
    inputs: Inputs, same: Floats, evidence: Evidence, ranking: Ranking, heads: Heads
) -> Floats:
    """Each pair's logit from `by_words`, revised by the regions."""
    return heads.run("chains", features=picture_features(inputs, same, evidence, ranking))[0]


def word_features(inputs: Inputs, same: Floats) -> Floats:
    """A pair's logit, its facts, its rivals, and how far third phrases agree about the two."""
    odds = squareform(expit(same), checks=False)
    mates = squareform(inputs.pairs[:, 0], checks=False)
    others = max(len(odds) - 2, 1)
    agreeing = odds @ odds
    total = odds.sum(1)
    dissent = total[:, None] - odds - agreeing
    columns = [
        np.log1p(agreeing),
        agreeing / (total[:, None] + total - 2 * odds - agreeing + 0.1),
        *_either_way(np.log1p(np.maximum(dissent, 0))),
        # The first phrase's links to the rest of the second's sentence.
        *_either_way(np.minimum(odds @ mates, 2)),
        np.full_like(odds, np.log(min(others, 25))),
    ]
    return np.column_stack([same.clip(-_SUREST, _SUREST), upper(columns), inputs.pairs])


def picture_features(inputs: Inputs, same: Floats, evidence: Evidence, ranking: Ranking) -> Floats:
    """`word_features`, and how far the two phrases' regions and looks agree."""
    scene, overlaps = evidence.scene, evidence.overlaps
    belief = ranking.spread(len(overlaps))
    best = belief.argmax(1)
    is_match = (overlaps > SAME_BOX).astype(np.float32)
    together = belief @ is_match @ belief.T
    alike = together / np.sqrt(np.outer(together.diagonal(), together.diagonal()))
    # A phrase's likely partners vote on its region too.
    pooled = (
        squareform(expit(same), checks=False) ** 2 + np.eye(len(best), dtype=np.float32)
    ) @ belief
    pooled /= pooled.sum(1, keepdims=True)
    looks = belief @ scene.looks
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    boxes = scene.boxes[best]
    covered = geometry.intersection(boxes[:, None], boxes[None]) / geometry.areas(boxes)
    shortfall = evidence.logits[:, 0] - evidence.logits[:, 0].max(1, keepdims=True)
    mates = squareform(inputs.pairs[:, 0], checks=False)
    rivals = together @ mates
    columns = [
        together,
        np.log(together + 1e-3),
        alike,
        belief @ overlaps @ belief.T,
        overlaps[np.ix_(best, best)],
        pooled @ is_match @ pooled.T,
        looks @ looks.T,
        *_either_way(covered),
        *_either_way(shortfall @ belief.T),
        *_either_way(pooled @ is_match @ belief.T),
        *_either_way(np.minimum(rivals, 2)),
        *_either_way(np.broadcast_to(ranking.logits.max(1), together.shape)),
        *_either_way(np.broadcast_to(together.diagonal(), together.shape)),
        *_either_way(np.broadcast_to(np.sqrt(geometry.areas(boxes)), together.shape)),
    ]
    return np.column_stack([word_features(inputs, same), upper(columns)])


def _either_way(matrix: np.ndarray) -> Sequence[np.ndarray]:
    """A measure with a direction, as two that have none."""
    return np.minimum(matrix, matrix.T), np.maximum(matrix, matrix.T)


def cluster(same: Floats, threshold: float) -> Ints:
    """Number the phrases' entities, joining groups while their mean probability is high enough."""
    if not len(same):
        return np.zeros(1, np.int64)
    tree = linkage(1 - expit(same.astype(np.float64)), "average")
    labels: Ints = fcluster(tree, 1 - threshold, "distance")
    return labels
