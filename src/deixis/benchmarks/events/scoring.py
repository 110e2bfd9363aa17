"""Pooled scores, split into independent parts so that they can be resampled."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from deixis.core import DeixisWarning, Document, EntityRecord, Mention, MentionRecord, Span
from deixis.metrics import Scores, score_documents


def with_events(document: Document, identities: Mapping[Span, str]) -> Document:
    """A document with these mentions alone."""
    numbers = {identity: i for i, identity in enumerate(dict.fromkeys(identities.values()))}
    return document.replace(
        mention_records=tuple(
            MentionRecord(i, numbers[identity], (span,))
            for i, (span, identity) in enumerate(identities.items())
        ),
        entity_records=tuple(EntityRecord(i, identity=name) for name, i in numbers.items()),
        link_records=(),
    )


def restricted(key: Document, response: Document, keep: Callable[[Mention], bool]) -> Document:
    """The key's document with some of the response's mentions."""
    kept = filter(keep, response.mentions)
    return with_events(key, {(m.start, m.end): str(m.entity.identity) for m in kept})


def pooled(key: Sequence[Document], response: Sequence[Document], **options: Any) -> Scores:
    """Score all documents as one."""
    return score_documents(key, response, cross_document=True, **options)


def in_parts(
    key: Sequence[Document], responses: Mapping[str, Sequence[Document]], **options: Any
) -> dict[str, Scores]:
    """Pooled scores whose units are the groups of documents that no cluster leaves.

    MUC, B³ and CEAF sum exactly over these, and every response has the same ones.
    """
    groups = DisjointSet(range(len(key)))
    for side in (key, *responses.values()):
        first_seen: dict[str | None, int] = {}
        for index, document in enumerate(side):
            for entity in document.entity_records:
                groups.merge(index, first_seen.setdefault(entity.identity, index))
    parts = [sorted(part) for part in groups.subsets()]
    parts = [p for p in parts if any(s[i].mentions for s in (key, *responses.values()) for i in p)]
    scores = {}
    with warnings.catch_warnings(action="ignore", category=DeixisWarning):
        for name, response in responses.items():
            some = [pooled([key[i] for i in p], [response[i] for i in p], **options) for p in parts]
            scores[name] = Scores(np.concatenate([part.counts for part in some]), some[0].settings)
    return scores


def interval(scores: Scores) -> tuple[float, float] | None:
    """The 95% interval of the CoNLL score, if there are parts to resample."""
    return scores.intervals()["conll"] if len(scores.counts) > 1 else None
