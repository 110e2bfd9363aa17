"""Teaches the text heads from captions with boxes and chains. No picture is needed."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss

from deixis.core import Document, Mention
from deixis.formats.pictures.flickr import UNANNOTATED
from deixis.linking.pipeline import Pipeline
from deixis.train.heads import fit_head, save_head
from deixis.train.vision.networks import PairReader, PhraseReader, RelationReader
from deixis.vision.boxes import unit_boxes
from deixis.vision.expectations import Inputs, place_bins, read_inputs, relation_bins
from deixis.vision.phrases import Phrase, Wording, find_phrases

_WIDTH = 128
_DOCUMENTS_PER_BATCH = 24
_EPOCHS = 5
_IGNORED = -100


class Example(NamedTuple):
    """A text's phrases and the heads' inputs, with the gold mention of each phrase."""

    phrases: list[Phrase]
    inputs: Inputs
    gold: list[Mention]

    @property
    def is_annotated(self) -> np.ndarray:
        return np.array([mention.entity.type != UNANNOTATED for mention in self.gold])

    def same(self) -> tuple[np.ndarray, np.ndarray]:
        """For each pair, whether it corefers and whether that is known."""
        first, second = np.triu_indices(len(self.gold), 1)
        entities, known = np.array([m.entity.id for m in self.gold]), self.is_annotated
        return entities[first] == entities[second], known[first] & known[second]


def read_examples(documents: Sequence[Document], pipeline: Pipeline) -> Iterator[Example]:
    """Encode documents with their mentions given, as a benchmark does."""
    jobs = ((d, [(m.start, m.end) for m in d.mentions]) for d in documents)
    for key, (document, states) in zip(documents, pipeline.encode(jobs), strict=True):
        if phrases := find_phrases(document.mentions, Wording(document)):
            gold = {mention.spans: mention for mention in key.mentions}
            matched = [gold[phrase.mention.spans] for phrase in phrases]
            yield Example(phrases, read_inputs(phrases, states), matched)


class _Batch(NamedTuple):
    phrases: Tensor
    traits: Tensor
    places: Tensor
    pairs: Tensor
    pair_facts: Tensor
    same: Tensor
    neighbours: Tensor
    between: Tensor
    relations: Tensor


class _Readers(nn.Module):
    def __init__(self, sample: _Batch) -> None:
        super().__init__()
        self.phrases = PhraseReader(sample.phrases, _WIDTH, sample.places.shape[1])
        self.pairs = PairReader(_WIDTH, sample.pair_facts.shape[1])
        self.relations = RelationReader(_WIDTH, sample.between.shape[1], sample.relations.shape[1])


def make_batches(examples: Iterable[Example]) -> list[_Batch]:
    """Keep only the numbers of examples, in half precision."""
    batches, group, offset = [], [], 0
    for example in examples:
        group.append(_arrays(example, offset))
        offset += len(example.phrases)
        if len(group) == _DOCUMENTS_PER_BATCH:
            tensors = (torch.from_numpy(np.concatenate(part)) for part in zip(*group, strict=True))
            batches.append(_Batch(*(t.half() if t.is_floating_point() else t for t in tensors)))
            group, offset = [], 0
    return batches


def _arrays(example: Example, offset: int) -> tuple[np.ndarray, ...]:
    inputs, shown = (
        example.inputs,
        [unit_boxes(mention.regions, mention.document) for mention in example.gold],
    )
    counts = np.array([len(boxes) for boxes in shown])
    # Of a plural's boxes any will do; turning with the offset takes each in time.
    boxes = np.array(
        [b[(offset + i) % len(b)] if len(b) else np.zeros(4) for i, b in enumerate(shown)]
    )
    same, is_known = example.same()
    is_boxed = (counts[inputs.neighbours] > 0).all(1)
    neighbours = inputs.neighbours[is_boxed]
    return (
        inputs.phrases,
        np.stack([counts > 0, counts > 1], 1),
        np.where(counts[:, None] > 0, place_bins(boxes), _IGNORED),
        np.transpose(np.triu_indices(len(boxes), 1))[is_known] + offset,
        inputs.pairs[is_known],
        same[is_known],
        neighbours + offset,
        inputs.between[is_boxed],
        relation_bins(*boxes[neighbours.T]),
    )


def teach(batches: list[_Batch], output: Path) -> None:
    """Fit the heads "phrases", "pairs" and "relations" together, and write them."""
    readers = fit_head(_Readers(batches[0]), batches, _loss, epochs=_EPOCHS)
    sample = batches[0]
    features = {"features": sample.phrases.float()}
    save_head(readers.phrases, features, {"features": 1}, output / "phrases.onnx")
    for name, facts in (("pairs", sample.pair_facts), ("relations", sample.between)):
        inputs = {end: torch.zeros(len(facts), _WIDTH) for end in ("first", "second")}
        inputs["facts"] = facts.float()
        save_head(getattr(readers, name), inputs, dict.fromkeys(inputs, 1), output / f"{name}.onnx")


def _loss(readers: _Readers, batch: _Batch) -> Tensor:
    vectors, traits, places = readers.phrases(batch.phrases.float())
    same = readers.pairs(
        *(vectors.index_select(0, i) for i in batch.pairs.T), batch.pair_facts.float()
    )
    relations = readers.relations(
        *(vectors.index_select(0, i) for i in batch.neighbours.T), batch.between.float()
    )
    return (
        8 * binary_cross_entropy_with_logits(same, batch.same.float())
        + binary_cross_entropy_with_logits(traits, batch.traits.float())
        + nll_loss(places.transpose(1, 2), batch.places, ignore_index=_IGNORED)
        + nll_loss(relations.transpose(1, 2), batch.relations)
    )
