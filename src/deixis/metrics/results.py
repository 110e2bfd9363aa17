"""Scores, and how sure one can be of them."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from deixis.core import InputError
from deixis.metrics.assignment import Floats
from deixis.metrics.measures import MEASURES, rates
from deixis.metrics.settings import Settings

METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea")
CONLL_METRICS = ("muc", "bcub", "ceafe")
_BLANC_HALVES = [
    list(MEASURES).index(f"{kind}_links") for kind in ("coreference", "non_coreference")
]
_PERCENTILES = (2.5, 97.5)


@dataclass(frozen=True)
class Score:
    """Precision, recall and F1, from 0 to 100."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def from_counts(cls, found: float, wanted: float, right: float, given: float) -> Self:
        """Recall is `found / wanted` and precision `right / given`; a share of nothing is 0."""
        return cls(*(100 * rates(np.array([found, wanted, right, given], float))).tolist())


@dataclass(frozen=True)
class Difference:
    """How two responses differ in one F1 score.

    Attributes:
        difference: The second less the first.
        interval: The 95% bootstrap interval of the difference.
        p_value: The chance of a difference this large, either way, between equal systems.
    """

    first: float
    second: float
    difference: float
    interval: tuple[float, float]
    p_value: float


@dataclass(frozen=True)
class PairedTest:
    """A `Difference` for each metric and for `conll`."""

    differences: dict[str, Difference]
    signature: str

    def __getitem__(self, metric: str) -> Difference:
        return self.differences[metric]

    def to_dict(self) -> dict[str, Any]:
        differences = {name: asdict(value) for name, value in self.differences.items()}
        return {**differences, "signature": self.signature}


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Every metric for one response. Index it by name, as in `scores["muc"].f1`.

    Attributes:
        counts: Numerators and denominators, by document and by measure.
    """

    counts: Floats
    settings: Settings

    def __getitem__(self, metric: str) -> Score:
        return Score(*self._percentages(self.counts.sum(axis=0))[metric].tolist())

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B³ and CEAF-e."""
        return float(self._f1(self.counts.sum(axis=0))["conll"])

    @property
    def signature(self) -> str:
        return self.settings.signature

    def to_dict(self, bootstrap: int = 0, seed: int = 0) -> dict[str, Any]:
        """Return the scores as JSON values, with `intervals` from `bootstrap` samples if asked."""
        result: dict[str, Any] = {name: asdict(self[name]) for name in METRICS}
        result |= {"conll": self.conll, "signature": self.signature}
        if bootstrap:
            result["signature"] = self._signature_of_sampling(bootstrap, seed)
            result["intervals"] = self.intervals(bootstrap, seed)
        return result

    def intervals(self, samples: int = 1000, seed: int = 0) -> dict[str, tuple[float, float]]:
        """Return the 95% interval of each F1 score and of `conll`, by resampling documents."""
        return {name: _interval(f1) for name, f1 in self._resampled(samples, seed).items()}

    def paired_test(self, other: Scores, samples: int = 1000, seed: int = 0) -> PairedTest:
        """Test, by approximate randomisation, whether another response to the same key differs."""
        if self.settings != other.settings or self.counts.shape != other.counts.shape:
            raise InputError("a paired test needs two scores with the same key and settings")
        ours, theirs = self._resampled(samples, seed), other._resampled(samples, seed)
        first, second = self.counts.sum(axis=0), other.counts.sum(axis=0)
        gain, random = other.counts - self.counts, np.random.default_rng(seed)
        moved = np.array([gain[random.random(len(gain)) < 0.5].sum(axis=0) for _ in range(samples)])
        before, after = self._f1(first), self._f1(second)
        swapped_first, swapped_second = self._f1(first + moved), self._f1(second - moved)
        differences = {}
        for name in before:
            difference = float(after[name] - before[name])
            by_chance = abs(swapped_second[name] - swapped_first[name]) >= abs(difference) - 1e-9
            differences[name] = Difference(
                float(before[name]),
                float(after[name]),
                difference,
                _interval(theirs[name] - ours[name]),
                float(by_chance.sum() + 1) / (samples + 1),
            )
        return PairedTest(differences, self._signature_of_sampling(samples, seed))

    def __repr__(self) -> str:
        return f"<Scores: CoNLL {self.conll:.2f}, {self.signature}>"

    def _signature_of_sampling(self, samples: int, seed: int) -> str:
        return f"{self.signature}|samples:{samples}|seed:{seed}"

    def _resampled(self, samples: int, seed: int) -> dict[str, Floats]:
        size = len(self.counts)
        if samples < 1 or seed < 0:
            raise InputError("resampling needs at least 1 sample and a seed of at least 0")
        if size < 2:
            raise InputError("resampling draws whole documents; it needs two or more, not pooled")
        random = np.random.default_rng(seed)
        draws = (random.integers(size, size=size) for _ in range(samples))
        return self._f1(np.array([self.counts[draw].sum(axis=0) for draw in draws]))

    def _f1(self, totals: Floats) -> dict[str, Floats]:
        f1 = {name: values[..., 2] for name, values in self._percentages(totals).items()}
        return f1 | {"conll": np.mean([f1[name] for name in CONLL_METRICS], axis=0)}

    def _percentages(self, totals: Floats) -> dict[str, Floats]:
        values = 100 * rates(totals)
        by_name = {name: values[..., index, :] for index, name in enumerate(MEASURES)}
        # BLANC averages the classes of link that exist: in the key, or for CorefUD on either side.
        exists = totals[..., _BLANC_HALVES, 1:2] > 0
        if self.settings.reference != "conll":
            exists |= totals[..., _BLANC_HALVES, 3:4] > 0
        halves = values[..., _BLANC_HALVES, :] * exists
        by_name["blanc"] = halves.sum(axis=-2) / np.maximum(exists.sum(axis=-2), 1)
        return {name: by_name[name] for name in METRICS}


def _interval(values: Floats) -> tuple[float, float]:
    low, high = np.percentile(values, _PERCENTILES).tolist()
    return low, high
