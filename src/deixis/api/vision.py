"""`relate`, and triples from captions: the prepositions between things in a picture."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from os import PathLike

import numpy as np
from msgspec.structs import replace

from deixis.api.resolver import default_resolver
from deixis.core import Corpus, Document, InputError, Region
from deixis.formats import iter_documents
from deixis.formats.images import Picture, image_name, read_reduced
from deixis.formats.pictures.boxes import Boxes, read_boxes
from deixis.vision.corpora import link_corpus
from deixis.vision.prepositions import BundledModel, ChainCRF, Model, Triple
from deixis.vision.triples import find_triples

Grounded = str | PathLike[str] | Document | Iterable[Document]

# Every box is paired with every other, both ways round.
MAX_RELATED = 300


@dataclass(frozen=True)
class Relation:
    """The likeliest prepositions, with their probabilities, in "trajector ... landmark"."""

    trajector: Region
    landmark: Region
    prepositions: tuple[tuple[str, float], ...]

    @property
    def preposition(self) -> str:
        return self.prepositions[0][0]


def relate(
    boxes: Boxes,
    *,
    size: tuple[float, float] | None = None,
    image: Picture | None = None,
    model: Model | None = None,
    top: int = 3,
) -> list[Relation]:
    """Predict the preposition for each two boxes, both ways round.

    Args:
        boxes: Mappings such as `{"label": "cup", "box": (x0, y0, x1, y1)}`, bare boxes, regions,
            or a file of them. A region's id is its place among them.
        size: The picture's width and height; by default as far as the boxes reach.
        image: The picture, to take its size from. A model with crops is asked for its path.
        model: By default `BundledModel()`. A `ChainCRF` also supplies the labels.
        top: How many prepositions to give.
    """
    regions = read_boxes(boxes)
    if len(regions) > MAX_RELATED:
        raise InputError(f"there are more than {MAX_RELATED} boxes to pair; keep the likeliest")
    if top < 1:
        raise InputError(f"top is {top}; give 1 or more")
    if image is not None:
        size = read_reduced(image, 1)[1]
    if size is not None and not (len(size) == 2 and 0 < min(size) <= max(size) < np.inf):
        raise InputError(f"the size is {size}; give the picture's width and height in pixels")
    pairs = list(permutations(regions, 2))
    if not pairs:
        return []
    width, height = size or np.max([(1, 1), *(region.box[2:] for region in regions)], 0).tolist()
    name = "" if image is None else image_name(image)
    triples = [
        Triple(a.label or "", "", b.label or "", a.box, b.box, (width, height), name)
        for a, b in pairs
    ]
    model = model or BundledModel()
    if isinstance(model, ChainCRF):
        pairs = [
            (replace(a, label=t.trajector), replace(b, label=t.landmark))
            for (a, b), t in zip(pairs, model.predict(triples), strict=True)
        ]
    probabilities = model.probabilities(triples)
    best = np.argsort(-probabilities, 1)[:, :top]
    values = np.take_along_axis(probabilities, best, 1).astype(float).round(4).tolist()
    names = np.array(model.prepositions)[best].tolist()
    return [
        Relation(*pair, tuple(zip(own, shares, strict=True)))
        for pair, own, shares in zip(pairs, names, values, strict=True)
    ]


def with_triples(corpus: Grounded, *, format: str | None = None) -> Corpus:
    """Give captions a spatial link for each "A preposition B" whose two ends have boxes.

    A document whose mentions have regions keeps them. One with labelled boxes alone, as in MSCOCO,
    is resolved and matched to them through WordNet, where only one box can be meant.
    """
    if isinstance(corpus, str | PathLike):
        corpus = iter_documents(corpus, format)
    documents = [corpus] if isinstance(corpus, Document) else list(corpus)
    return Corpus(tuple(link_corpus(default_resolver().pipeline, documents)))


def triples(corpus: Grounded, *, format: str | None = None) -> list[Triple]:
    """The triples of the links that `with_triples` gives, with head lemmas and union boxes."""
    return list(find_triples(with_triples(corpus, format=format)))
