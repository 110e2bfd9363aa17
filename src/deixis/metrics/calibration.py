"""Whether each predicted mention is right, and how well its score foretold that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from deixis.core import Document, Entity, Mention

_BINS = 10


def calibration_error(key: Sequence[Document], response: Sequence[Document]) -> float:
    """Expected calibration error over the mentions in chains, in ten bins of equal width."""
    seen = [(m.score, right) for m, right in outcomes(key, response) if m.score is not None]
    scores, right = np.array(seen, float).reshape(-1, 2).T
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / max(len(scores), 1))


def outcomes(
    key: Sequence[Document], response: Sequence[Document]
) -> Iterator[tuple[Mention, bool]]:
    """Each mention in a predicted chain, and whether it is right. Texts must be the same.

    A first mention is right if it starts a true entity. A later one is right if it truly corefers
    with an earlier mention of its chain, and with a name or noun if there is one among those.
    """
    for truth, predicted in zip(key, response, strict=True):
        counterpart = counterparts(truth, predicted)
        for chain in predicted.chains:
            earlier: set[Entity | None] = set()
            named: set[Entity | None] = set()
            for mention in chain.mentions:
                true = counterpart.get(mention)
                if true is None:
                    yield mention, False
                elif earlier:
                    yield mention, true.entity in (named or earlier)
                else:
                    yield mention, true is true.entity.mentions[0]
                entity = true.entity if true else None
                earlier.add(entity)
                if mention.kind != "pronoun":
                    named.add(entity)


def counterparts(truth: Document, predicted: Document) -> dict[Mention, Mention]:
    """Pair each mention with the nearest true one that has its start and holds its head."""
    by_start: dict[int, list[Mention]] = defaultdict(list)
    for true in truth.mentions:
        by_start[true.start].append(true)
    paired = {}
    for mention in predicted.mentions:
        head_end = mention.head[1] if mention.head else mention.end
        near = [true for true in by_start[mention.start] if true.end >= head_end]
        if mention.kind == "pronoun":
            near = [true for true in near if true.end == mention.end]
        if near:
            paired[mention] = min(near, key=lambda true: abs(true.end - mention.end))
    # "Ada" does not stand for "Ada's aunt" where that was found too.
    exact = {true for mention, true in paired.items() if mention.end == true.end}
    return {m: true for m, true in paired.items() if m.end == true.end or true not in exact}
