"""Triples from captions with boxes, as in Annex I of Ramisa, Wang et al. (2015).

The paper attaches prepositions with a dependency parser. Here the words between two neighbouring
phrases decide, so that no parser is needed.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from deixis.core import Document, Entity, LinkRecord, Mention
from deixis.formats.pictures import SPATIAL
from deixis.formats.pictures.visen import Box, Triple
from deixis.metrics.objects import shown_by
from deixis.vision.phrases import Wording, find_phrases

_SIMPLE = """
    about above across after against along alongside amid among around as at atop before behind
    below beneath beside between beyond by down during for from in inside into like near of off on
    onto out outside over past through to toward towards under underneath up upon with within
    without
"""
_PHRASAL = (
    *("in front of", "on top of", "next to", "close to", "out of", "off of", "such as"),
    *("inside of", "outside of", "to the left of", "to the right of", "in the middle of"),
)
# The longest are tried first.
_PREPOSITIONS = sorted((p.split() for p in (*_SIMPLE.split(), *_PHRASAL)), key=len, reverse=True)
# In "a man in a hat on a bench", the hat is not what is on the bench.
_ACCESSORY = ("in", "with", "of")
_PREDICATE_TAGS = ("VB", "RB", "RP", "MD", "WP", "WDT", "JJ")


def link_prepositions(document: Document) -> Document:
    """Add a spatial link for each "A preposition B" whose two ends have different regions."""
    wording = Wording(document)
    mentions = [
        m
        for m in document.mentions
        if m.head and wording.tags[wording.at(m.head[0])] not in ("CC", "PRP$")
    ]
    links = [
        LinkRecord(trajector.id, landmark.id, SPATIAL, preposition)
        for trajector, preposition, landmark in _attachments(mentions, wording)
        if trajector.regions and landmark.regions and trajector.regions != landmark.regions
    ]
    return document.replace(link_records=(*document.link_records, *links))


def _attachments(
    mentions: Sequence[Mention], wording: Wording
) -> Iterator[tuple[Mention, str, Mention]]:
    heads = {wording.at((mention.head or (0, 0))[0]): mention for mention in mentions}
    # For a landmark or an object, the mention that it hangs from and the word that joins them.
    hangs_from: dict[Mention, tuple[Mention, str]] = {}
    ordered = sorted(heads)
    for head in ordered:
        landmark = heads[head]
        first = wording.at(landmark.start)
        words = next(
            (p for p in _PREPOSITIONS if wording.words[max(first - len(p), 0) : first] == p), []
        )
        stop = first - len(words)
        before = ordered[bisect_left(ordered, stop) - 1]
        if before >= stop or wording.sentences[before] != wording.sentences[head]:
            continue
        # A phrase may run on past its head, as "a group of people" does.
        trajector = heads[before]
        end = wording.at(trajector.end - 1)
        gap = wording.tags[(end if end < stop else before) + 1 : stop]
        if not all(tag.startswith(_PREDICATE_TAGS) for tag in gap):
            continue
        has_verb = any(tag.startswith("VB") for tag in gap)
        while trajector in hangs_from and (has_verb or hangs_from[trajector][1] in _ACCESSORY):
            trajector = hangs_from[trajector][0]
        # The object in "it shows a cat sitting on a bed" is a subject in its turn.
        if words or not {"VBZ", "VBP", "VBD"}.intersection(gap):
            hangs_from[landmark] = trajector, " ".join(words)
        if words:
            yield trajector, " ".join(words), landmark


def find_triples(documents: Iterable[Document]) -> Iterator[Triple]:
    """A triple for each spatial link. A plural's box is the least one round all of its boxes.

    An entity's word is its stored name or else its commonest head lemma, with ties going to the
    commonest in all the documents and then to the first in the alphabet.
    """
    votes = [(document, _head_lemmas(document)) for document in documents]
    overall = Counter(
        word for _, lemmas in votes for own in lemmas.values() for word in own.elements()
    )
    for document, lemmas in votes:

        def word(entity: Entity, lemmas: dict[int, Counter[str]] = lemmas) -> str:
            own = lemmas.get(entity.id)
            if entity.record.name or not own:
                return entity.name.lower()
            return min(own, key=lambda lemma: (-own[lemma], -overall[lemma], lemma))

        for link in document.links:
            if link.type == SPATIAL and link.label and link.source.regions and link.target.regions:
                image = next(i for i in document.images if i.id == link.source.regions[0].image)
                reach = np.max([region.box[2:] for region in document.regions], 0).tolist()
                yield Triple(
                    word(link.source.entity),
                    link.label,
                    word(link.target.entity),
                    _union(link.source),
                    _union(link.target),
                    (image.width or reach[0], image.height or reach[1]),
                    image.source,
                )


def _head_lemmas(document: Document) -> dict[int, Counter[str]]:
    lemmas: dict[int, Counter[str]] = {}
    for phrase in find_phrases(document.mentions, Wording(document)):
        lemmas.setdefault(phrase.mention.entity.id, Counter())[phrase.noun] += 1
    return lemmas


def _union(mention: Mention) -> Box:
    x0, y0, x1, y1 = zip(
        *(region.box for region in shown_by(mention) or mention.regions), strict=True
    )
    return min(x0), min(y0), max(x1), max(y1)
