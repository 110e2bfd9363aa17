"""The order in which the vision heads are taught. Each stage runs those before it from disk."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace

from deixis.benchmarks.vision.flickr import Flickr
from deixis.benchmarks.vision.visen import FILES, load_triples
from deixis.core import Document
from deixis.formats.files import staged, writing
from deixis.metrics import score_documents
from deixis.runtime.heads import Heads, HeadsManifest
from deixis.runtime.interface import Floats
from deixis.runtime.manifest import Source
from deixis.train.vision import captions, pictures, prepositions
from deixis.train.vision.captions import Example, read_examples
from deixis.train.vision.positions import positioned
from deixis.vision.chains import cluster
from deixis.vision.models import BASE, TASK, base_pipeline
from deixis.vision.scene import default_detector
from deixis.vision.sighting import Sighting

_SOURCES = (
    Source(
        "Flickr30k Entities",
        "None stated; pictures under the Flickr Terms of Use, for non-commercial research",
    ),
    Source("ViSen prepositions", "None stated; copyright The ViSen Consortium"),
    Source("google/owlvit-base-patch32", "Apache-2.0"),
)
# Items without pictures: the first teach the text heads, and the next the head that revises them.
_CAPTIONED, _HELD_OUT = 12_000, 1_500
_THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
# The share of the development set's boxed phrases that may be taken for invisible.
_OVERLOOKED = 0.05


def rebuild(data: Path, output: Path) -> HeadsManifest:
    """Train every head from the corpora in `data`, and write them to `output` when all are done.

    The encoded pictures, which take half of the time, stay in `output/scenes` for a later run.
    """
    scenes = output / "scenes"
    with writing(scenes):
        scenes.mkdir(parents=True, exist_ok=True)
    with staged(output) as folder:
        recipe = Recipe(data, folder, scenes)
        for stage in (
            recipe.text,
            recipe.words,
            recipe.regions,
            recipe.chains,
            recipe.visible,
            recipe.prepositions,
        ):
            torch.manual_seed(0)
            stage()
    return HeadsManifest.load(output)


class Recipe:
    """The stages of `rebuild`. Thresholds and scores come from the pictured validation items."""

    def __init__(self, data: Path, output: Path, scenes: Path) -> None:
        self._data, self._output, self._flickr = data, output, Flickr(data)
        self._unpictured = self._flickr.ids("train", pictured=False)
        self._studio = pictures.Studio(self._flickr, default_detector(), output, scenes)

    def text(self) -> None:
        documents = list(map(self._flickr.document, self._unpictured[:_CAPTIONED]))
        captions.teach(
            captions.make_batches(read_examples(documents, base_pipeline())), self._output
        )
        HeadsManifest(task=TASK, base=BASE, sources=_SOURCES).save(self._output)

    def words(self) -> None:
        examples = self._examples(self._unpictured[_CAPTIONED : _CAPTIONED + _HELD_OUT])
        rows = pictures.word_rows(examples, Heads(TASK, self._output))
        pictures.save(pictures.fit(rows, 32, 512, 3), self._output / "words.onnx")

    def regions(self) -> None:
        random = Random(0)
        made_up = [d for e in self._training * 2 if (d := positioned(e, random)).text]
        with_positions = [*self._training, *read_examples(made_up, base_pipeline())]
        for head, examples in (("regions", self._training), ("context", with_positions)):
            sightings = self._studio.sightings(examples)
            rows = list(pictures.region_rows(sightings, in_context=head == "context"))
            fitted = pictures.fit(
                ((row[0], row[1]) for row in rows), 48, 32, 6, pictures.region_loss
            )
            pictures.save(fitted, self._output / f"{head}.onnx")
        pictures.teach_looks(rows, fitted[0], self._output / "looks.onnx")

    def chains(self) -> None:
        rows = pictures.chain_rows(self._studio.sightings(self._training))
        pictures.save(pictures.fit(rows, 24, 256, 3), self._output / "chains.onnx")
        self._choose_threshold("same_by_words", lambda sighting: sighting.same_by_words)
        self._choose_threshold("same_with_picture", lambda sighting: sighting.same)

    def visible(self) -> None:
        rows = pictures.visibility_rows(self._studio, self._training)
        pictures.save(pictures.fit(rows, 24, 128, 10), self._output / "visible.onnx")
        self._choose_visibility()

    def _choose_visibility(self) -> None:
        features, is_visible = map(
            np.concatenate,
            zip(*pictures.visibility_rows(self._studio, self._development), strict=True),
        )
        odds = (
            torch.from_numpy(Heads(TASK, self._output).run("visible", features=features)[0])
            .sigmoid()
            .numpy()
        )
        threshold = round(float(np.quantile(odds[is_visible], _OVERLOOKED)), 2)
        self._note(
            {"visible": threshold},
            {"dev_invisible_left_out": 100 * np.mean(odds[~is_visible] <= threshold)},
        )

    def prepositions(self) -> None:
        sets = {style: load_triples(self._data, style, "train") for style in FILES}
        self._note(prepositions.teach(sets, self._output), {})

    def _choose_threshold(self, name: str, logits_of: Callable[[Sighting], Floats]) -> None:
        logits = [logits_of(sighting) for _, sighting in self._studio.sightings(self._development)]
        key = [_chained(e, [gold.entity.id for gold in e.gold]) for e in self._development]

        def conll(threshold: float) -> float:
            labels = (cluster(same, threshold).tolist() for same in logits)
            return score_documents(
                key, list(map(_chained, self._development, labels, strict=True))
            ).conll

        score, threshold = max((conll(threshold), threshold) for threshold in _THRESHOLDS)
        self._note({name: threshold}, {f"dev_conll_{name}": score})

    def _note(self, settings: dict[str, Any], scores: dict[str, Any]) -> None:
        old = HeadsManifest.load(self._output)
        rounded = {name: round(float(score), 1) for name, score in scores.items()}
        replace(old, settings=old.settings | settings, scores=old.scores | rounded).save(
            self._output
        )

    def _examples(self, names: Sequence[str]) -> list[Example]:
        return list(read_examples(list(map(self._flickr.document, names)), base_pipeline()))

    @cached_property
    def _training(self) -> list[Example]:
        return self._examples(self._flickr.ids("train", pictured=True))

    @cached_property
    def _development(self) -> list[Example]:
        return self._examples(self._flickr.ids("val", pictured=True))


def _chained(example: Example, labels: Sequence[int]) -> Document:
    """An example's annotated phrases, in the entities that labels give them."""
    chains: dict[int, list[tuple[int, int]]] = {}
    for gold, label, is_annotated in zip(example.gold, labels, example.is_annotated, strict=True):
        if is_annotated:
            chains.setdefault(label, []).append(gold.spans[0])
    return Document.from_chains(example.gold[0].document.text, chains.values())
