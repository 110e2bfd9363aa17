"""What the words alone lead one to expect: where each thing is, and which are the same.

Positions and relations are predicted as distributions over bins, one for each measure.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats, Ints
from deixis.vision import boxes as geometry
from deixis.vision.phrases import Phrase
from deixis.vision.words import COLOURS

BINS = 10
# A phrase is related to this many before it and after it in its sentence.
_NEIGHBOURS = 2


class Inputs(NamedTuple):
    """The heads' input for one text.

    Attributes:
        phrases: A row for each phrase.
        pairs: A row for each two phrases, in the order of `numpy.triu_indices`.
        neighbours: The two indices of each phrase and a neighbour, both ways round.
        between: A row for each of those.
    """

    phrases: Floats
    pairs: Floats
    neighbours: Ints
    between: Floats


class Expectations(NamedTuple):
    """The heads' output for one text.

    Attributes:
        traits: For each phrase, the logits that it has a box and that it has several.
        places: For each phrase, measure of `place_bins` and bin, a log-probability.
        relations: The same for each of `Inputs.neighbours` and `relation_bins`.
        same: For each of `Inputs.pairs`, the logit that they corefer.
    """

    inputs: Inputs
    traits: Floats
    places: Floats
    relations: Floats
    same: Floats


def expect(inputs: Inputs, heads: Heads) -> Expectations:
    """Run the text heads."""
    vectors, traits, places = heads.run("phrases", features=inputs.phrases)
    first, second = np.triu_indices(len(vectors), 1)
    (same,) = heads.run("pairs", first=vectors[first], second=vectors[second], facts=inputs.pairs)
    own, other = vectors[inputs.neighbours.T]
    (relations,) = heads.run("relations", first=own, second=other, facts=inputs.between)
    return Expectations(inputs, traits, places, relations, same)


def read_inputs(phrases: Sequence[Phrase], states: Floats) -> Inputs:
    """Describe phrases by the encoder's states of their words, and by their form."""
    sentences = np.array([phrase.sentence for phrase in phrases])
    is_mate = sentences[:, None] == sentences
    places = np.tril(is_mate, -1).sum(1)
    rows = [
        np.r_[
            states[p.noun_at],
            states[p.first : p.head + 1].mean(0),
            [p.is_plural, p.count == 2, p.is_new, p.is_contrast, place == 0, np.log1p(place)],
        ]
        for p, place in zip(phrases, places, strict=True)
    ]
    apart = np.abs(places[:, None] - places)
    neighbours = np.argwhere(is_mate & (apart > 0) & (apart <= _NEIGHBOURS))
    between = np.zeros((len(neighbours), states.shape[1] + 3), np.float32)
    for row, (own, other) in zip(between, neighbours.tolist(), strict=True):
        earlier, later = phrases[min(own, other)], phrases[max(own, other)]
        gap = states[earlier.head + 1 : later.first]
        row[:] = np.r_[gap.sum(0) / max(len(gap), 1), own < other, own - other, np.log1p(len(gap))]
    pairs = _pair_facts(phrases, is_mate, places)
    return Inputs(np.array(rows, np.float32), pairs, neighbours, between)


def _pair_facts(phrases: Sequence[Phrase], is_mate: np.ndarray, places: Ints) -> Floats:
    def equal(values: Sequence[Any]) -> np.ndarray:
        column = np.array(values)
        return np.asarray(column[:, None] == column)

    def both(values: Any) -> np.ndarray:
        return np.outer(values, values)

    def shared(sets: list[set[str]]) -> np.ndarray:
        vocabulary = set().union(*sets)
        has = np.array([[word in words for word in vocabulary] for words in sets], np.float32)
        return np.asarray(has @ has.T)

    colours = shared([set(p.modifiers) & COLOURS for p in phrases])
    counts = [p.count or 0 for p in phrases]
    contrasts = np.array([p.is_contrast for p in phrases], np.float32)
    same_noun = equal([p.noun for p in phrases])
    apart = np.abs(places[:, None] - places)
    facts = (
        is_mate,
        is_mate & (apart == 1),
        np.log1p(apart),
        both(places == 0),
        same_noun,
        equal([p.description for p in phrases]),
        equal([p.is_plural for p in phrases]),
        both(np.array(counts) > 1) & equal(counts),
        both(np.array(counts) > 1) & ~equal(counts),
        np.log1p(shared([{*p.modifiers, p.noun} for p in phrases]) - same_noun),
        colours > 0,
        (colours == 0) & both(colours.diagonal() > 0),
        contrasts[:, None] + contrasts,
    )
    return upper(facts)


def upper(matrices: Sequence[np.ndarray]) -> Floats:
    """Square matrices as columns, with a row for each two phrases."""
    pairs = np.triu_indices(len(matrices[0]), 1)
    return np.stack([matrix[pairs] for matrix in matrices], 1, dtype=np.float32)


def place_bins(boxes: Floats) -> Ints:
    """Bins for the top, bottom, width, height, area, shape and offset of boxes in a unit square."""
    width, height = np.moveaxis(geometry.sides(boxes), -1, 0)
    measures = (
        boxes[..., 1],
        boxes[..., 3],
        np.sqrt(width),
        np.sqrt(height),
        (width * height) ** 0.25,
        width / (width + height),
        np.abs(2 * geometry.centres(boxes)[..., 0] - 1),
    )
    return _bins(measures)


def relation_bins(own: Floats, other: Floats) -> Ints:
    """Bins for the share of each box that the other covers, their offset, and their sizes."""
    shared = geometry.intersection(own, other)
    own_area, other_area = geometry.areas(own), geometry.areas(other)
    reach = geometry.sides(own) + geometry.sides(other)
    offset = (geometry.centres(own) - geometry.centres(other)) / reach
    measures = (
        shared / own_area,
        shared / other_area,
        np.tanh(2 * np.abs(offset[..., 0])),
        (1 + np.tanh(2 * offset[..., 1])) / 2,
        1 / (1 + np.sqrt(other_area / own_area)),
    )
    return _bins(measures)


def _bins(measures: Sequence[np.ndarray]) -> Ints:
    return np.asarray((np.stack(measures, -1) * BINS).astype(np.int64).clip(0, BINS - 1))
