"""The tagger: three convolutions over the encoder's states, with an output for each corpus."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from deixis.core import Document
from deixis.formats.recipes import r2vq_pilot, reciperef, scheme
from deixis.recipes import tagging
from deixis.recipes.words import Words
from deixis.train.heads import fit_head, save_head

_SCHEMES = (scheme.SCHEME, reciperef.SCHEME, r2vq_pilot.SCHEME)
_REFERRING = {
    scheme.IDENTITY: 1,
    scheme.TRANSFORMATION: 2,
    scheme.AGGREGATION: 3,
    scheme.MERONYMY: 3,
}
_WIDTH, _WORD_WIDTH = 112, 16
_BATCH_WORDS = 400
_EPOCHS = 14
_Batch = dict[str, Tensor]


class Tagger(nn.Module):
    """The corpora draw their spans differently, so they share all but the last layer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.words = nn.Embedding(tagging.BUCKETS, _WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.1)
        self.norm = nn.LayerNorm(width)
        self.entry = nn.Linear(width + tagging.FLAGS + _WORD_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(
            nn.Conv1d(_WIDTH, _WIDTH, 3, padding=reach, dilation=reach) for reach in (1, 2, 1)
        )
        self.outputs = nn.Linear(_WIDTH, len(_SCHEMES) * tagging.LABELS)
        self.dropout = nn.Dropout(0.2)

    def logits(self, states: Tensor, flags: Tensor, buckets: Tensor) -> Tensor:
        inputs = torch.cat([self.dropout(self.norm(states)), 3 * flags, 3 * self.words(buckets)], 1)
        hidden = functional.gelu(self.entry(inputs)).T[None]
        for layer in self.layers:
            hidden = hidden + functional.gelu(layer(self.dropout(hidden)))
        logits: Tensor = self.outputs(hidden[0].T).unflatten(1, (len(_SCHEMES), tagging.LABELS))
        return logits

    def forward(self, states: Tensor, flags: Tensor, buckets: Tensor) -> tuple[Tensor, Tensor]:
        """The labels' probabilities in CUTL's scheme, and in RecipeRef's."""
        probabilities = self.logits(states, flags, buckets).softmax(2)
        return probabilities[:, 0], probabilities[:, 1]


def train_tagger(
    examples: Sequence[tuple[Document, Words]], path: Path, start: Path | None = None
) -> None:
    """Train a new tagger, or go gently on from the one exported at `start`."""
    torch.manual_seed(0)
    parts = [_tensors(*example) for example in examples if len(example[1])]
    Random(0).shuffle(parts)
    groups: list[list[_Batch]] = [[]]
    for part in parts:
        if sum(len(other["labels"]) for other in groups[-1]) >= _BATCH_WORDS:
            groups.append([])
        groups[-1].append(part)
    batches = [
        {key: torch.cat([part[key] for part in group]) for key in group[0]} for group in groups
    ]
    tagger = Tagger(examples[0][1].states.shape[1])
    if start:
        stored = {w.name.removesuffix(".half"): w for w in onnx.load(start).graph.initializer}
        weights = {name: onnx.numpy_helper.to_array(stored[name]) for name in tagger.state_dict()}
        tagger.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    fit_head(tagger, batches, _loss, epochs=_EPOCHS, rate=3e-4 if start else 2e-3)
    inputs = {name: batches[0][name] for name in ("states", "flags", "buckets")}
    save_head(tagger, inputs, dict.fromkeys(inputs, 1), path)


def _tensors(document: Document, words: Words) -> _Batch:
    labels = np.zeros(len(words), np.int64)
    # Where a corpus in another scheme has a food, there is one in CUTL's too.
    is_food = np.zeros(len(words), bool)
    # All of RecipeRef's mentions are foods, so its four labels tell how each refers back instead.
    referring = {
        words.range(k.target.start, k.target.end): _REFERRING.get(k.type) for k in document.links
    }
    for first, stop, type, _ in tagging.given_nodes(document, words):
        label = scheme.TYPES.index(type)
        if document.scheme == reciperef.SCHEME:
            label = referring.get((first, stop)) or 0
        labels[first:stop] = 2 * label + 2
        labels[first] -= 1
        is_food[stop - 1] = type == scheme.FOOD and words.tags[stop - 1].startswith(("NN", "PRP"))
    corpus = _SCHEMES.index(document.scheme) if document.scheme in _SCHEMES else 0
    arrays = {"labels": labels, "is_food": is_food & bool(corpus)}
    arrays |= {"corpus": np.full(len(words), corpus), **tagging.tagger_inputs(words)}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _loss(tagger: Tagger, batch: _Batch) -> Tensor:
    buckets = batch["buckets"] * (torch.rand(len(batch["buckets"])) > 0.2)
    scores = tagger.logits(batch["states"], batch["flags"], buckets).log_softmax(2)
    own = scores[torch.arange(len(scores)), batch["corpus"]]
    food = 2 * scheme.TYPES.index(scheme.FOOD) + 1
    foods = scores[batch["is_food"], 0, food : food + 2].logsumexp(1)
    return functional.nll_loss(own, batch["labels"]) - 0.5 * foods.sum() / len(scores)
