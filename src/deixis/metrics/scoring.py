"""Scores a response against a key."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from deixis.core import Document, InputError
from deixis.metrics.assignment import best_assignment


@dataclass(frozen=True)
class Scores:
    """Precision, recall and F1 of each metric, from 0 to 100."""

    metrics: dict[str, dict[str, float]]
    signature: str

    @property
    def conll(self) -> float:
        return sum(self.metrics[name]["f1"] for name in ("muc", "bcub", "ceafe")) / 3

    def to_dict(self) -> dict[str, Any]:
        return {**self.metrics, "conll": self.conll, "signature": self.signature}


def score_documents(
    key: Iterable[Document], response: Iterable[Document], singletons: bool = True
) -> Scores:
    """Score documents, paired in order, by exact spans."""
    key_sizes: list[int] = []
    response_sizes: list[int] = []
    cells: Counter[tuple[int, int]] = Counter()
    for gold, found in zip(key, response, strict=True):
        if "".join(gold.text.split()) != "".join(found.text.split()):
            raise InputError(f"the key and the response of {gold.id!r} have different texts")
        ours, theirs = (
            _owners(gold, singletons, key_sizes),
            _owners(found, singletons, response_sizes),
        )
        cells.update((ours[span], theirs[span]) for span in ours.keys() & theirs.keys())
    rows, columns = np.array(list(cells), np.int64).reshape(-1, 2).T
    shared = np.array(list(cells.values()), float)
    k, r = np.array(key_sizes), np.array(response_sizes)
    similarity = 2 * shared / (k[rows] + r[columns])
    aligned = similarity[best_assignment(rows, columns, similarity)].sum()
    links = (shared - 1).sum()
    metrics = {
        "mentions": _rates(shared.sum(), k.sum(), shared.sum(), r.sum()),
        "muc": _rates(links, (k - 1).sum(), links, (r - 1).sum()),
        "bcub": _rates(
            (shared**2 / k[rows]).sum(), k.sum(), (shared**2 / r[columns]).sum(), r.sum()
        ),
        "ceafe": _rates(aligned, len(k), aligned, len(r)),
    }
    return Scores(metrics, f"match:exact|singletons:{'yes' if singletons else 'no'}")


def _owners(document: Document, singletons: bool, sizes: list[int]) -> dict[Any, int]:
    position = [0, *accumulate(not character.isspace() for character in document.text)]
    owners: dict[Any, int] = {}
    for entity in document.entities:
        spans = {tuple((position[a], position[b]) for a, b in m.spans) for m in entity.mentions}
        if len(spans) > (not singletons) and (spans := spans - owners.keys()):
            owners.update(dict.fromkeys(spans, len(sizes)))
            sizes.append(len(spans))
    return owners


def _rates(found: float, wanted: float, right: float, given: float) -> dict[str, float]:
    recall = float(100 * found / wanted) if wanted else 0.0
    precision = float(100 * right / given) if given else 0.0
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
    return {"precision": precision, "recall": recall, "f1": f1}
