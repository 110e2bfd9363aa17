"""Fits the linker's boosted trees."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from deixis.core import Document
from deixis.formats.recipes.flow import Flow
from deixis.recipes import linker, tagging
from deixis.recipes.graph import Graph, Product
from deixis.recipes.memory import Row
from deixis.recipes.model import TASK, Model
from deixis.recipes.words import Words
from deixis.runtime.heads import HeadsManifest
from deixis.runtime.interface import Floats
from deixis.train.heads import save_classifier
from deixis.train.recipes.answers import Examples, Oracle

# The number of trees and of their leaves.
_SIZES = {
    linker.ATTACHMENT: (100, 16),
    linker.ANTECEDENT: (200, 20),
    linker.OMISSION: (150, 16),
    linker.PART: (80, 10),
    linker.SPLIT: (60, 6),
    linker.MOVE: (40, 4),
}


def given_graph(
    document: Document, words: Words, anaphora: Floats, *, count_results: bool = False
) -> Graph:
    """A labelled document's nodes, without their links."""
    graph = tagging.as_graph(words, tagging.given_nodes(document, words), anaphora)
    if count_results:
        counts = {event.verb.start: len(event.results) for event in Flow(document).events}
        for action in graph.actions:
            action.given = counts[words.starts[action.first]]
    return graph


def collect(
    graphs: Iterable[tuple[Document, Graph]],
    describe: Callable[[Product], str] = linker.prefix_form,
) -> Examples:
    """Walk each graph as its document says, and keep the questions with their answers."""
    examples: Examples = {}
    for document, graph in graphs:
        linker.link(graph, Oracle(document, graph.words, examples), describe, close=False)
    return examples


def _boost(examples: Sequence[tuple[Row, bool]], trees: int, leaves: int) -> Any:
    rows, answers = zip(*examples, strict=True)
    classifier = HistGradientBoostingClassifier(
        max_iter=trees,
        max_leaf_nodes=leaves,
        learning_rate=min(0.2, 12 / trees),
        min_samples_leaf=8,
        l2_regularization=1.0,
        max_features=0.3,
        early_stopping=False,
        random_state=0,
    )
    return classifier.fit(np.asarray(rows, np.float32), answers)


def fit_classifiers(examples: Examples) -> dict[str, Any]:
    """A classifier for each head that was asked anything."""
    return {head: _boost(pairs, *_SIZES[head]) for head, pairs in examples.items() if pairs}


def judge_of(classifiers: dict[str, Any]) -> linker.Judge:
    """Run classifiers as the tracker does, in ONNX Runtime, which is quick on a few rows."""
    with TemporaryDirectory() as name:
        HeadsManifest(task=TASK).save(Path(name))
        save_classifiers(classifiers, Path(name))
        return Model(name).judge


def save_classifiers(classifiers: dict[str, Any], folder: Path) -> None:
    """Write each classifier under the name of its head."""
    for head, classifier in classifiers.items():
        save_classifier(classifier, folder / f"{head}.onnx")
