"""What a run trains on, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from zlib import crc32

from deixis.core import Document
from deixis.runtime.manifest import Source
from deixis.train.examples import Versions

SCHEMES = ("ontonotes", "gum", "litbank")
_CHARACTERS_PER_BATCH = 3500


@dataclass(frozen=True)
class Course:
    """A corpus, seen `epochs` times within the part `during` of the run (0 to 1)."""

    source: Source
    texts: Sequence[Versions]
    epochs: float
    during: tuple[float, float] = (0.0, 1.0)


@dataclass(frozen=True)
class Plan:
    """A training run.

    Attributes:
        base: A model folder, "small", "large" or the hub name of an encoder.
        dev: Documents that are scored during the run and that calibrate the final scores.
        credits: What the model learns from besides its courses, such as its encoder.
        layers: Keep only this many of a hub encoder's layers.
        rank: Train low-rank weights of this rank and leave a hub encoder as it is.
        share: Prune a trained model's encoder to this share of its work, and imitate the whole.
        window: How many pieces are read at once; by default, what suits the base.
        dropout: Inside a hub encoder. Any at all halves the speed of training on a CPU.
        batches_per_step: A GPU takes several in little more than the time of one.
    """

    base: str
    courses: Sequence[Course]
    dev: Sequence[Document] = ()
    schemes: tuple[str, ...] = SCHEMES
    credits: Sequence[Source] = ()
    learning_rate: float = 1.5e-4
    head_learning_rate: float = 6e-4
    layers: int | None = None
    rank: int = 0
    share: float = 1.0
    window: int | None = None
    dropout: float = 0.0
    batches_per_step: int = 1
    seed: int = 0

    def steps(self) -> list[list[Versions]]:
        """The texts of each step. The same plan always gives the same steps, so a run resumes."""
        random = Random(self.seed)
        timed: list[tuple[float, list[Versions]]] = []
        for course in self.courses:
            batches = _batches(course, random)
            start, end = course.during
            timed += [
                (start + (end - start) * (number + random.random()) / len(batches), batch)
                for number, batch in enumerate(batches)
            ]
        timed.sort(key=lambda entry: entry[0])
        return [
            [text for _, batch in timed[first : first + self.batches_per_step] for text in batch]
            for first in range(0, len(timed), self.batches_per_step)
        ]

    def fingerprint(self) -> str:
        """A summary of the data and the settings, by which a checkpoint knows its run."""
        documents = (document for step in self.steps() for text in step for document in text)
        sizes = [(len(document.text), len(document.mention_records)) for document in documents]
        shape = (
            self.layers,
            self.rank,
            self.share,
            self.window,
            self.dropout,
            self.batches_per_step,
        )
        settings = (self.base, self.learning_rate, *shape, self.seed)
        return str(crc32(repr((settings, sizes)).encode()))


def _batches(course: Course, random: Random) -> list[list[Versions]]:
    wanted = ceil(course.epochs * len(course.texts))
    drawn: list[Versions] = []
    while len(drawn) < wanted:
        drawn += random.sample(course.texts, min(len(course.texts), wanted - len(drawn)))
    batches: list[list[Versions]] = []
    size = _CHARACTERS_PER_BATCH
    # A tiny corpus still gets a step for each pass over it.
    full = min(_CHARACTERS_PER_BATCH, sum(len(versions[0].text) for versions in course.texts))
    for versions in drawn:
        if size >= full:
            batches.append([])
            size = 0
        batches[-1].append(versions)
        size += len(versions[0].text)
    return batches
