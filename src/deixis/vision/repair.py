"""Merges and splits a document's entities by what the picture shows."""

from collections.abc import Hashable, Sequence

import numpy as np
from msgspec.structs import replace
from scipy.spatial.distance import squareform
from scipy.special import expit

from deixis.core import Document, EntityRecord
from deixis.runtime.interface import Floats
from deixis.vision.chains import cluster
from deixis.vision.phrases import Phrase
from deixis.vision.ranking import SAME_BOX
from deixis.vision.sighting import Sighting

# In running text, the resolver is overruled only where both the pair's probability and the
# chance that the two have the same box are beyond these.
_SPLIT_BELOW = (0.25, 0.1)
_MERGE_ABOVE = (0.5, 0.4)
_SURELY_ONE_BOX = 0.7


def link_captions(
    document: Document, phrases: Sequence[Phrase], same: Floats, threshold: float
) -> Document:
    """Cluster the phrases of captions, each of which introduces everything afresh."""
    return _regroup(document, phrases, cluster(same, threshold).tolist(), same)


def repair_text(
    document: Document, sighting: Sighting, is_visible: Sequence[bool], least: float
) -> Document:
    """Revise the resolver's links between visible noun phrases in running text.

    Args:
        document: As the resolver left it.
        sighting: Its phrases in the picture.
        is_visible: For each phrase.
        least: The user's threshold, below which no new link is made.
    """
    phrases, overlaps = sighting.phrases, sighting.evidence.overlaps
    belief = sighting.ranking.spread(len(overlaps))
    together = belief @ (overlaps > SAME_BOX).astype(np.float32) @ belief.T
    together /= np.sqrt(np.outer(together.diagonal(), together.diagonal()))
    odds = squareform(expit(sighting.same), checks=False)
    # The picture cannot tell whom a name stands for.
    is_seen = [
        seen and p.mention.kind != "name" for p, seen in zip(phrases, is_visible, strict=True)
    ]
    labels: list[int] = []
    for own, phrase in enumerate(phrases):
        comparable = [i for i in range(own) if is_seen[i] and is_seen[own]]
        refuted = {
            i
            for i in comparable
            if _is_part(phrase, phrases[i])
            or (odds[own, i] < _SPLIT_BELOW[0] and together[own, i] < _SPLIT_BELOW[1])
        }
        options = [
            i
            for i in range(own)
            if phrases[i].mention.entity is phrase.mention.entity and i not in refuted
        ]
        if not options and not (phrase.is_new or phrase.is_contrast):
            options = [
                i
                for i in comparable
                if i not in refuted
                and odds[own, i] > least
                and _agree(phrase, phrases[i], odds[own, i], together[own, i])
            ]
        labels.append(labels[max(options, key=odds[own].__getitem__)] if options else own)
    return _regroup(document, phrases, labels, sighting.same)


def _agree(later: Phrase, earlier: Phrase, odds: float, together: float) -> bool:
    """Whether a definite phrase should join an earlier one that the resolver left apart."""
    if (
        later.noun == earlier.noun
        and later.count == earlier.count == 1
        and together > _SURELY_ONE_BOX
    ):
        return True
    return odds > _MERGE_ABOVE[0] and together > _MERGE_ABOVE[1]


def _is_part(later: Phrase, earlier: Phrase) -> bool:
    """Whether a plural picks among the earlier things, as "the two left machines" does."""
    if not later.is_plural or not earlier.is_plural:
        return False
    is_placed = any(later.cue[:3]) and later.cue[:3] != earlier.cue[:3]
    return (is_placed and later.count != earlier.count) or len(
        {later.count, earlier.count} - {None}
    ) > 1


def _regroup(
    document: Document, phrases: Sequence[Phrase], labels: Sequence[int], same: Floats
) -> Document:
    """Give the phrases new entities. Any other mention follows the last phrase of its old chain."""
    index_of = {phrase.mention.id: index for index, phrase in enumerate(phrases)}
    odds = squareform(expit(same), checks=False)
    old, new = np.array([p.mention.entity.id for p in phrases]), np.array(labels)
    keys: dict[int, Hashable] = {}
    for entity in document.entities:
        own = [labels[index_of[m.id]] for m in entity.mentions if m.id in index_of]
        key: Hashable = own[0] if own else entity
        for mention in entity.mentions:
            key = keys[mention.id] = labels[index_of[mention.id]] if mention.id in index_of else key
    ids: dict[Hashable, int] = {}
    mentions, founders = [], []
    for mention in document.mentions:
        if keys[mention.id] not in ids:
            ids[keys[mention.id]] = len(ids)
            founders.append(mention.entity)
        score = mention.score
        if (at := index_of.get(mention.id)) is not None:
            before, after = old[:at] == old[at], new[:at] == new[at]
            if before.any() != after.any() or (after.any() and not (before & after).any()):
                score = round(
                    float(odds[at, :at][after].max() if after.any() else 1 - odds[at, :at].max()), 4
                )
        mentions.append(replace(mention.record, entity=ids[keys[mention.id]], score=score))
    entities = []
    for number, founder in enumerate(founders):
        members = {ids[keys[member.mentions[0].id]] for member in founder.members} - {number}
        entities.append(
            EntityRecord(
                number,
                type=founder.type,
                members=tuple(sorted(members)) if len(members) > 1 else (),
            )
        )
    return document.replace(mention_records=tuple(mentions), entity_records=tuple(entities))
