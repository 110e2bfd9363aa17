"""Several annotations of one text as the layers of one sheet, with their differences marked."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from deixis.core import Document, InputError, Span
from deixis.metrics.pairing import locate_by_id, on_key_text, pair_documents
from deixis.view.sheets import Layer, Sheet, ShownMention, make_layer, make_sheet

# The spans, and a count that tells apart the mentions with the same spans, such as hidden ones.
_Place = tuple[tuple[Span, ...], int]
Versions = dict[str, Document]


def align(annotations: Mapping[str, Sequence[Document]]) -> list[Versions]:
    """Pair the documents as scoring does, and put every annotation on the first one's text."""
    if not 2 <= len(annotations) <= 3:
        raise InputError(f"cannot compare {len(annotations)} annotation(s); give two or three")
    (first_name, first), *others = annotations.items()
    aligned = [{first_name: document} for document in first]
    for name, documents in others:
        try:
            pairs = pair_documents(first, documents, locate_by_id)
            for versions, (key, other) in zip(aligned, pairs, strict=True):
                versions[name] = on_key_text(key, other, locate_by_id, lenient=False)
        except InputError as error:
            problem = f"cannot compare {first_name} (the key) with {name} (the response): {error}"
            raise InputError(problem) from error
    return aligned


def compared_sheet(versions: Versions, folders: Sequence[Path] = ()) -> Sheet:
    """One sheet for the versions of a document that `align` gave."""
    layers = [make_layer(document, name) for name, document in versions.items()]
    places = [_by_place(layer) for layer in layers]
    _mark_differences(places)
    _match_entities(layers, places)
    first = next(iter(versions.values()))
    pictured = (d for d in versions.values() if d.images)
    return make_sheet(next(pictured, first), folders, layers)


def _by_place(layer: Layer) -> dict[_Place, ShownMention]:
    seen: dict[tuple[Span, ...], count[int]] = defaultdict(count)
    return {(m.spans, next(seen[m.spans])): m for m in layer.mentions}


def _mark_differences(layers: list[dict[_Place, ShownMention]]) -> None:
    """Compare each mention's antecedent among those that all have, so one slip is one mark."""
    shared = [place for place in layers[0] if all(place in layer for layer in layers)]
    for layer in layers:
        for mention in layer.values():
            mention.difference = "span"
    latest: list[dict[int, _Place]] = [{} for _ in layers]
    for place in shared:
        mentions = [layer[place] for layer in layers]
        antecedents = {last.get(m.entity) for last, m in zip(latest, mentions, strict=True)}
        for last, mention in zip(latest, mentions, strict=True):
            mention.difference = "link" if len(antecedents) > 1 else None
            last[mention.entity] = place


def _match_entities(layers: list[Layer], places: list[dict[_Place, ShownMention]]) -> None:
    """Give the chains that share most mentions the same number and colour in every column."""
    fresh = count()
    match_at: dict[_Place, int] = {}
    for layer, mentions in zip(layers, places, strict=True):
        overlaps = Counter((m.entity, match_at[p]) for p, m in mentions.items() if p in match_at)
        matches: dict[int, int] = {}
        taken = set()
        for (entity, match), _ in overlaps.most_common():
            if entity not in matches and match not in taken:
                matches[entity] = match
                taken.add(match)
        for shown in layer.entities:
            shown.match = matches.setdefault(shown.id, next(fresh))
        match_at = {place: matches[m.entity] for place, m in mentions.items()} | match_at
