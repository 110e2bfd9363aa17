"""A network that scores RecipeRef's pairs together, since a mention is seldom used up twice."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from deixis.core import Document
from deixis.recipes import linker, tagging
from deixis.recipes.bridging import RELATIONS, pair_inputs, with_foods
from deixis.recipes.model import Model
from deixis.recipes.words import Words
from deixis.train.heads import fit_head, save_head

_WIDTH, _MENTION_WIDTH, _MESSAGE = 64, 24, 12
_MEMBERS, _EPOCHS = 4, 6
_Batch = tuple[Tensor, Tensor, Tensor]


class Bridge(nn.Module):
    """Pairs lie in a band: that at `[j, d]` joins mention `j` to mention `j - d - 1`."""

    mean: Tensor
    spread: Tensor

    def __init__(self, rows: Tensor, width: int, *, reads_states: bool) -> None:
        super().__init__()
        self.reads_states = reads_states
        self.register_buffer("mean", rows.mean(0))
        self.register_buffer("spread", rows.std(0) + 0.2)
        self.mention = nn.Sequential(
            nn.LayerNorm(width), nn.Dropout(0.4), nn.Linear(width, _MENTION_WIDTH), nn.Tanh()
        )
        self.entry = nn.Linear(rows.shape[1] + 3 * _MENTION_WIDTH, _WIDTH)
        self.messages = nn.ModuleList(nn.Linear(_WIDTH, _MESSAGE) for _ in range(2))
        self.updates = nn.ModuleList(nn.Linear(_WIDTH + 5 * _MESSAGE, _WIDTH) for _ in range(2))
        self.output = nn.Linear(_WIDTH, 1 + len(RELATIONS))
        self.dropout = nn.Dropout(0.15)

    def forward(self, rows: Tensor, states: Tensor) -> Tensor:
        places, gaps = torch.arange(rows.shape[0])[:, None], torch.arange(rows.shape[1])[None]
        earlier, later = places - gaps - 1, (places + gaps + 1).clamp(max=rows.shape[0] - 1)
        is_pair, earlier = (earlier >= 0)[..., None], earlier.clamp(min=0)
        mentions = self.mention(states) if self.reads_states else 0 * states[:, :_MENTION_WIDTH]
        left = mentions[earlier]
        right = mentions[:, None].expand_as(left)
        scaled = ((rows - self.mean) / self.spread).clamp(-3, 3)
        hidden = functional.relu(self.entry(torch.cat([scaled, left, right, left * right], 2)))
        for message, update in zip(self.messages, self.updates, strict=True):
            sent = torch.sigmoid(message(hidden) - 2) * is_pair
            # What the antecedent has heard from earlier anaphors, and the anaphor from the others.
            by_antecedent = sent[later, gaps]
            used = (by_antecedent.cumsum(1) - by_antecedent)[earlier, gaps]
            nearer = sent.cumsum(1) - sent
            total = sent.sum(1)
            beside = functional.pad(sent, (0, 0, 1, 1))
            parts = [used, nearer, total[:, None] - sent - nearer, total[earlier]]
            heard = torch.cat([*parts, beside[:, 2:] + beside[:, :-2]], 2).log1p()
            hidden = hidden + functional.relu(update(torch.cat([self.dropout(hidden), heard], 2)))
        logits: Tensor = self.output(self.dropout(hidden))
        return logits


class Committee(nn.Module):
    """Averages several networks, which is steadier on so few recipes."""

    def __init__(self, members: Sequence[Bridge]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, rows: Tensor, states: Tensor) -> Tensor:
        """For each pair, the probability of no link and of each relation."""
        return torch.stack([member(rows, states).softmax(2) for member in self.members]).mean(0)


def train_bridge(model: Model, examples: Sequence[tuple[Document, Words]], path: Path) -> None:
    """Learn from the graphs that the model's other heads make."""
    torch.manual_seed(0)
    batches = [batch for example in examples if (batch := _batch(model, *example))]
    rows = torch.cat([some[labels >= 0] for some, _, labels in batches])
    members = [
        fit_head(
            Bridge(rows, batches[0][1].shape[1], reads_states=seed % 2 == 0),
            batches,
            _loss,
            epochs=_EPOCHS,
            rate=3e-3,
            seed=seed,
        )
        for seed in range(_MEMBERS)
    ]
    some, states, _ = max(batches, key=lambda batch: len(batch[0]))
    save_head(Committee(members), {"rows": some, "states": states}, {"rows": 2, "states": 1}, path)


def _batch(model: Model, document: Document, words: Words) -> _Batch | None:
    nodes, anaphora = model.tag(words)
    graph = tagging.as_graph(words, tagging.decode(nodes, words), anaphora)
    linker.link(graph, model.judge)
    spans = with_foods(graph, tagging.given_nodes(document, words))
    if len(spans) < 2:
        return None
    inputs = {name: torch.from_numpy(array) for name, array in pair_inputs(graph, spans).items()}
    # Places in the band that are no pair have the label -1.
    labels = -torch.ones(inputs["rows"].shape[:2], dtype=torch.long).triu()
    places = {words.span(first, stop): place for place, (first, stop, *_) in enumerate(spans)}
    for link in document.links:
        source, target = places.get(link.source.spans[0]), places.get(link.target.spans[0])
        if source is not None and target is not None and 0 < target - source <= labels.shape[1]:
            labels[target, target - source - 1] = 1 + RELATIONS.index(link.type)
    return inputs["rows"], inputs["states"], labels


def _loss(bridge: Bridge, batch: _Batch) -> Tensor:
    rows, states, labels = batch
    logits = bridge(rows, states).flatten(0, 1)
    return (
        functional.cross_entropy(logits, labels.flatten(), ignore_index=-1, reduction="sum") / 200
    )
