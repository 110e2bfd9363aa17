"""Runs the heads over one text and one encoded picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats
from deixis.vision import chains
from deixis.vision.expectations import Expectations, Inputs, expect
from deixis.vision.phrases import Phrase
from deixis.vision.ranking import Evidence, Ranking, gather_evidence, rank, visibility_features
from deixis.vision.scene import Embed, Scene

# The logit of a proposal that is not among a phrase's candidates.
UNLIKELY = -9.0


@dataclass
class Sighting:
    """One or more phrases held against a picture. Each step runs when it is first needed."""

    phrases: Sequence[Phrase]
    inputs: Inputs
    scene: Scene
    embed: Embed
    heads: Heads

    @cached_property
    def expected(self) -> Expectations:
        return expect(self.inputs, self.heads)

    @cached_property
    def evidence(self) -> Evidence:
        return gather_evidence(self.phrases, self.scene, self.embed)

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self.phrases, self.expected, self.evidence, self.heads)

    @cached_property
    def merits(self) -> Floats:
        """For each phrase and each box of `evidence.scene`, the logit that the box shows it."""
        merits = np.full((len(self.phrases), len(self.evidence.overlaps)), UNLIKELY, np.float32)
        np.put_along_axis(
            merits, self.ranking.candidates, np.maximum(self.ranking.logits, UNLIKELY + 0.1), 1
        )
        return merits

    @cached_property
    def visibility(self) -> Floats:
        """For each phrase, the probability that the picture shows it."""
        features = visibility_features(self.expected, self.evidence, self.ranking)
        (logits,) = self.heads.run("visible", features=features)
        probabilities: Floats = expit(logits) * [not phrase.is_absent for phrase in self.phrases]
        return probabilities

    @cached_property
    def same_by_words(self) -> Floats:
        """For each pair, in the order of `numpy.triu_indices`, the logit that it corefers."""
        return chains.by_words(self.inputs, self.expected.same, self.heads)

    @cached_property
    def same(self) -> Floats:
        """As `same_by_words`, with the picture."""
        return chains.by_picture(
            self.inputs, self.same_by_words, self.evidence, self.ranking, self.heads
        )
