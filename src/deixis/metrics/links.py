"""Precision, recall and F1 over links, since no cluster can express a merge or a split."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

from deixis.core import Document, InputError, Mention
from deixis.metrics.results import Score

_Edge = tuple[Hashable, Hashable, str]


def score_links(
    key: Iterable[Document],
    response: Iterable[Document],
    groups: Mapping[str, str] | None = None,
    *,
    fine: bool = True,
) -> dict[str, Score]:
    """Score the links of each type, or each group of types, and of "all", summed over documents.

    A link is right if the key has one of the same type from the same spans to the same spans.
    Hidden mentions that share an anchor are told apart by their order.

    Args:
        key: The documents with the right links.
        response: The same texts, in the same order, with the links to score.
        groups: The group of each type. Links of other types are not scored.
        fine: If false, any type in the key's group is right.
    """
    key, response = list(key), list(response)
    if [document.text for document in key] != [document.text for document in response]:
        raise InputError("the key and the response hold different texts; give the same, in order")
    wanted: Counter[str] = Counter()
    given: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for pair in zip(key, response, strict=True):
        expected, found = (_edges(document, groups, fine) for document in pair)
        for counts, edges in ((wanted, expected), (given, found), (right, expected.keys() & found)):
            counts.update((expected.get(edge) or found[edge]) for edge in edges)
    names = dict.fromkeys(groups.values()) if groups else sorted(wanted | given)
    totals = {name: (right[name], wanted[name], given[name]) for name in names}
    totals["all"] = right.total(), wanted.total(), given.total()
    return {name: Score.from_counts(r, w, r, g) for name, (r, w, g) in totals.items()}


def _edges(document: Document, groups: Mapping[str, str] | None, fine: bool) -> dict[_Edge, str]:
    """The group of each link."""
    seen: Counter[Hashable] = Counter()
    places: dict[Mention, Hashable] = {}
    for mention in document.mentions:
        seen[mention.spans] += mention.start == mention.end
        places[mention] = mention.spans, seen[mention.spans]
    return {
        (places[link.source], places[link.target], link.type if fine else group): group
        for link in document.links
        if (group := groups.get(link.type) if groups else link.type)
    }
