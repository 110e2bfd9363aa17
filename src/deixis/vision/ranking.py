"""Reranks the detector's proposals for each phrase: first alone, then beside its neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_softmax, logsumexp, softmax

from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats, Ints
from deixis.vision import boxes as geometry
from deixis.vision.expectations import Expectations, place_bins, relation_bins
from deixis.vision.phrases import Phrase
from deixis.vision.scene import Embed, Scene

SAME_BOX = 0.5
_CANDIDATES = 40
# How many of a neighbour's best boxes a phrase's boxes are held against.
_ANCHORS = 5
_CEILING = 6.0
# The detector looks for things, and seldom proposes the stretch of a sky, a street or a lawn.
_BANDS = np.array(
    [
        (0, top, 1, bottom)
        for top, bottom in (
            (0, 1),
            (0, 0.7),
            (0, 0.45),
            (0, 0.25),
            (0.25, 1),
            (0.45, 1),
            (0.6, 1),
            (0.75, 1),
        )
    ],
    np.float32,
)


class Evidence(NamedTuple):
    """What the detector says of some phrases.

    Attributes:
        scene: Its proposals, followed by bands across the picture.
        overlaps: The intersection over union of each two of them.
        queries: The vectors of each phrase's `queries`.
        logits: The score of each such vector for each proposal.
    """

    scene: Scene
    overlaps: Floats
    queries: Floats
    logits: Floats


class Ranking(NamedTuple):
    """For each phrase, its candidates among the proposals, with their logits."""

    candidates: Ints
    logits: Floats

    def spread(self, proposals: int) -> Floats:
        """Each phrase's distribution over all the proposals."""
        shares = np.zeros((len(self.logits), proposals), np.float32)
        np.put_along_axis(shares, self.candidates, softmax(self.logits, 1), 1)
        return shares


def gather_evidence(phrases: Sequence[Phrase], scene: Scene, embed: Embed) -> Evidence:
    """Match the phrases against an encoded picture."""
    boxes = np.concatenate([scene.boxes, _BANDS])
    overlaps = geometry.overlaps(boxes, boxes)
    seen_as = overlaps[:, : len(scene.boxes)].argmax(1)
    scene = Scene(boxes, scene.looks[seen_as], scene.calibration[seen_as])
    queries = embed([text for p in phrases for text in p.queries]).reshape(len(phrases), 2, -1)
    return Evidence(scene, overlaps, queries, scene.logits(queries))


def rank(
    phrases: Sequence[Phrase], expected: Expectations, evidence: Evidence, heads: Heads
) -> Ranking:
    """Run both rounds, and correct them by how each box looks."""
    ranking = score("context", *context_features(phrases, expected, evidence, heads), heads)
    looks, queries = evidence.scene.looks[ranking.candidates], evidence.queries[:, 0]
    (correction,) = heads.run("looks", looks=looks, queries=queries)
    return ranking._replace(logits=ranking.logits + correction)


def score(head: str, candidates: Ints, features: Floats, heads: Heads) -> Ranking:
    """Run one round."""
    (logits,) = heads.run(head, features=features.reshape(-1, features.shape[-1]))
    return Ranking(candidates, logits.reshape(candidates.shape))


def own_features(
    phrases: Sequence[Phrase], expected: Expectations, evidence: Evidence
) -> tuple[Ints, Floats]:
    """Choose each phrase's candidates, and describe them by the phrase alone."""
    boxes, logits = evidence.scene.boxes, evidence.logits
    bins = place_bins(boxes)
    fits = expected.places[:, np.arange(bins.shape[1]), bins]
    shares = log_softmax(logits, 2)
    promise = logsumexp(shares, 1) + 0.35 * fits.sum(2)
    is_band = np.arange(len(boxes)) >= len(boxes) - len(_BANDS)
    candidates = np.argsort(-(promise + 2 * is_band), 1)[:, :_CANDIDATES]

    # The detector's belief in the boxes that match a box, lie inside it, and hold it.
    inside = (
        geometry.intersection(boxes[:, None], boxes[None]) / geometry.areas(boxes)[:, None] > 0.8
    )
    matches = evidence.overlaps > SAME_BOX
    kin = [
        m.astype(np.float32)
        for m in (matches, evidence.overlaps**3, inside & ~matches, inside.T & ~matches)
    ]
    belief = np.exp(shares)
    by_query = [
        logits,
        logits - logits.max(2, keepdims=True),
        *(np.log(belief @ k + 1e-3) for k in kin),
    ]
    by_box = [
        *evidence.scene.calibration.T,
        *np.log(geometry.sides(boxes).T + 0.01),
        *boxes.T,
        is_band,
        np.log(matches.sum(1)),
    ]
    by_phrase = [
        *expit(expected.traits).T,
        np.array([p.is_plural for p in phrases]),
        *logits.max(2).T,
    ]
    shape = promise.shape
    columns = [
        promise - promise.max(1, keepdims=True),
        *(values[:, query] for values in by_query for query in range(logits.shape[1])),
        *np.moveaxis(fits - fits.max(1, keepdims=True), 2, 0),
        *(np.broadcast_to(values, shape) for values in by_box),
        *(np.broadcast_to(values[:, None], shape) for values in by_phrase),
    ]
    chosen = [np.take_along_axis(column, candidates, 1) for column in columns]
    return candidates, np.stack(chosen, 2, dtype=np.float32)


def context_features(
    phrases: Sequence[Phrase], expected: Expectations, evidence: Evidence, heads: Heads
) -> tuple[Ints, Floats]:
    """Describe the candidates beside their rivals, and beside the sentence's other phrases."""
    candidates, own = own_features(phrases, expected, evidence)
    first = score("regions", candidates, own, heads)
    boxes = evidence.scene.boxes[candidates]
    belief = first.spread(len(evidence.overlaps))
    sentences = np.array([phrase.sentence for phrase in phrases])
    is_mate = (sentences[:, None] == sentences) & ~np.eye(len(phrases), dtype=bool)
    nouns = evidence.queries[:, 1]
    likeness = np.clip(5 * (nouns @ nouns.T) - 4, 0, 1)
    support = belief @ (evidence.overlaps > SAME_BOX).astype(np.float32)
    claims = [np.log(support + 1e-3), is_mate @ support, (is_mate * likeness) @ support]
    columns = [
        first.logits,
        log_softmax(first.logits, 1),
        *(np.take_along_axis(claim, candidates, 1) for claim in claims),
        *_cue_features(phrases, boxes, first.logits),
    ]
    parts = [
        np.stack(columns, 2),
        _relation_features(expected, boxes, first.logits),
        own,
    ]
    return candidates, np.concatenate(parts, 2, dtype=np.float32)


def _cue_features(phrases: Sequence[Phrase], boxes: Floats, logits: Floats) -> list[Floats]:
    """How many likely rivals each box beats, and is beaten by, at being "top right" or "small"."""
    cues = np.array([phrase.cue for phrase in phrases], np.float32)
    centres = geometry.centres(boxes) - 0.5
    place = (centres * cues[:, None, :2]).sum(2) - cues[:, 2:3] * np.linalg.norm(centres, axis=2)
    size = cues[:, 3:] * np.log(geometry.areas(boxes)) / 5
    belief = expit(logits)
    is_apart = geometry.iou(boxes[:, :, None], boxes[:, None]) < 0.3
    columns = [place]
    for merit in (place, size):
        lead = np.tanh(10 * (merit[:, :, None] - merit[:, None])) * is_apart * belief[:, None]
        columns += [lead.max(2), lead.min(2), np.tanh(lead.sum(2))]
    return [*columns, np.broadcast_to(cues[:, :3].any(1, keepdims=True), place.shape)]


def _relation_features(expected: Expectations, boxes: Floats, logits: Floats) -> Floats:
    """How well each box lies against where its neighbours probably are, by measure and in all."""
    own, other = expected.inputs.neighbours.T
    best = np.argsort(-logits, 1)[:, :_ANCHORS]
    anchors = np.take_along_axis(boxes, best[..., None], 1)[other]
    weights = softmax(np.take_along_axis(logits, best, 1), 1)[other]
    bins = relation_bins(boxes[own][:, :, None], anchors[:, None])
    fits = expected.relations[
        np.arange(len(own))[:, None, None, None], np.arange(bins.shape[-1]), bins
    ]
    fits = np.concatenate([fits, fits.sum(3, keepdims=True) / 2], 3)
    messages = np.log((np.exp(fits) * weights[:, None, :, None]).sum(2) + 1e-6)
    messages = np.maximum(messages - messages.max(1, keepdims=True), -_CEILING)
    trust = expit(logits.max(1)) * expit(expected.traits[:, 0])
    totals = np.zeros((*logits.shape, messages.shape[2]), np.float32)
    np.add.at(totals, own, messages * trust[other, None, None])
    return totals


def visibility_features(expected: Expectations, evidence: Evidence, ranking: Ranking) -> Floats:
    """What tells a phrase that the picture shows from one that it does not."""
    cosines = evidence.queries @ evidence.scene.looks.T
    best = np.take_along_axis(ranking.candidates, ranking.logits.argmax(1)[:, None], 1)
    at_best = np.take_along_axis(evidence.logits, best[:, None], 2)[..., 0]
    columns = [
        ranking.logits.max(1),
        expected.traits[:, 0],
        *evidence.logits.max(2).T,
        *logsumexp(evidence.logits, 2).T,
        *evidence.logits.mean(2).T,
        *cosines.max(2).T,
        *at_best.T,
        np.sqrt(geometry.areas(evidence.scene.boxes[best[:, 0]])),
    ]
    return np.stack(columns, 1, dtype=np.float32)
