"""Resolves a text with a picture, with the user's boxes, or with both."""

from collections.abc import Sequence

import numpy as np

from deixis.core import Document, Image, InputError, Region
from deixis.formats.images import Picture, image_name, read_reduced
from deixis.formats.pictures import CAPTIONS
from deixis.formats.pictures.boxes import Boxes, read_boxes
from deixis.formats.pictures.coco import CROWD
from deixis.linking.pipeline import Job, Pipeline
from deixis.runtime.interface import Floats
from deixis.vision import boxes as geometry
from deixis.vision.expectations import read_inputs
from deixis.vision.labels import label_matches
from deixis.vision.models import default_heads, encode
from deixis.vision.phrases import Phrase, Wording, find_phrases
from deixis.vision.repair import link_captions, repair_text
from deixis.vision.scene import SIDE, default_detector
from deixis.vision.selection import Choice, by_entity, choose, with_choices
from deixis.vision.sighting import Sighting
from deixis.vision.triples import link_prepositions

# Every two phrases are compared, so time and memory grow with the square of their number.
MAX_CHARACTERS, MAX_PHRASES = 20_000, 600
# A user's box takes the merit of a proposal, less this much for each unit of IoU under the first.
_GOOD_FIT, _MISFIT = 0.7, 12.0
_LEAST_FIT = -2.5


def ground(pipeline: Pipeline, job: Job, image: Picture | None, boxes: Boxes | None) -> Document:
    """Resolve a text, and give its visible mentions regions and spatial links."""
    if len(job[0].text) > MAX_CHARACTERS:
        raise InputError(
            f"a picture's text has over {MAX_CHARACTERS:,} characters; keep what describes it"
        )
    own = None if boxes is None else read_boxes(boxes)
    if image is not None:
        document = _in_picture(pipeline, job, image, own)
    elif own is None or not all(region.label for region in own):
        raise InputError("a box has no label; give each a label, or give the picture as well")
    else:
        (resolved,) = pipeline.run([job])
        document = by_labels(resolved.replace(images=(Image(0, ""),), regions=tuple(own)))
    scheme = CAPTIONS if job[0].scheme == CAPTIONS else document.scheme
    return link_prepositions(document.replace(scheme=scheme))


def by_labels(document: Document, *, only_certain: bool = False) -> Document:
    """Ground a resolved document in its own labelled regions, whose ids count from 0.

    Where several boxes fit, position and size words choose. Failing those, the largest that the
    sentence has not yet used comes first; with `only_certain`, the mention gets none.
    """
    phrases = _phrases(document, has_given_mentions=False)
    matches = label_matches(phrases, document.regions)
    boxes = np.array([region.box for region in document.regions], np.float32).reshape(-1, 4)
    is_crowd = np.array([(region.label or "").startswith(CROWD) for region in document.regions])
    choices = {}
    used: dict[int, list[int]] = {}
    for entity, indices in by_entity(document, phrases).items():
        own = [phrases[index] for index in indices]
        fits = np.flatnonzero(matches[indices].any(0) & (own[0].is_plural | ~is_crowd.astype(bool)))
        if not len(fits):
            continue
        order = fits[_by_cue(own, boxes[fits])].tolist()
        count = own[0].count or len(order)
        if count == 1:
            taken = used.setdefault(own[0].sentence, [])
            if not any(any(phrase.cue) for phrase in own):
                order.sort(key=taken.__contains__)
            taken.append(order[0])
        is_certain = len(order) <= count or any(any(phrase.cue[:3]) for phrase in own)
        if is_certain or not only_certain:
            choices[entity] = Choice(
                tuple(order[:count]), () if is_certain else tuple(order[count:])
            )
    return with_choices(document, phrases, choices)


def _by_cue(phrases: Sequence[Phrase], boxes: Floats) -> np.ndarray:
    across, down, middle, size = np.sign(np.sum([phrase.cue for phrase in phrases], 0))
    offsets = geometry.centres(boxes) - geometry.centres(boxes).mean(0)
    place = offsets @ [across, down] - middle * np.linalg.norm(offsets, axis=1)
    return np.lexsort((-(size or 1) * geometry.areas(boxes), -place))


def _in_picture(pipeline: Pipeline, job: Job, image: Picture, own: list[Region] | None) -> Document:
    pixels, size = read_reduced(image, SIDE)
    _check_inside(own or (), size)
    resolved, states = encode(pipeline, job)
    document = resolved.replace(
        images=(Image(0, image_name(image), *size),), regions=tuple(own or ())
    )
    phrases = _phrases(document, has_given_mentions=job[1] is not None)
    if not phrases or own == []:
        return document
    detector, heads = default_detector(), default_heads()
    if pipeline.manifest.runtime == "onnx":
        detector.use_threads(pipeline.backend.streams)
    sighting = Sighting(
        phrases, read_inputs(phrases, states), detector.see(pixels), detector.embed, heads
    )
    return with_sighting(document, sighting, job[0].scheme == CAPTIONS, pipeline.threshold)


def with_sighting(
    document: Document, sighting: Sighting, is_captions: bool, least: float = 0.0
) -> Document:
    """Revise a document's chains, then ground them in its own regions, or else in new ones."""
    phrases, settings = sighting.phrases, sighting.heads.manifest.settings
    if is_captions:
        document = link_captions(
            document, phrases, sighting.same, max(settings["same_with_picture"], least)
        )
    else:
        document = repair_text(
            document, sighting, (sighting.visibility > settings["visible"]).tolist(), least
        )
    own, proposals = document.regions, sighting.evidence.scene.boxes
    boxes = geometry.unit_boxes(own, document) if own else proposals
    misfit = _MISFIT * np.maximum(_GOOD_FIT - geometry.overlaps(boxes, proposals), 0) if own else 0
    matches = label_matches(phrases, own)
    choices: dict[int, Choice] = {}
    for entity, indices in by_entity(document, phrases).items():
        merits = sighting.merits[indices].mean(0)
        is_visible = sighting.visibility[indices].max() > settings["visible"]
        if own:
            merits = (merits - merits.max() - misfit).max(1)
            is_named = matches[indices].any(0)
            is_possible = is_named if is_named.any() else is_visible & (merits > _LEAST_FIT)
            merits, is_visible = np.where(is_possible, merits, -np.inf), is_possible.any()
        if is_visible:
            choices[entity] = choose([phrases[index] for index in indices], merits, boxes)
    return (
        with_choices(document, phrases, choices)
        if own
        else _with_new_regions(document, phrases, choices, boxes)
    )


def _with_new_regions(
    document: Document, phrases: Sequence[Phrase], choices: dict[int, Choice], proposals: Floats
) -> Document:
    """Keep the proposals that were chosen, as regions numbered from 0."""
    used = dict.fromkeys(index for choice in choices.values() for part in choice for index in part)
    ids = {index: number for number, index in enumerate(used)}
    image = document.images[0]
    corners = (proposals[list(used)].astype(float) * ([image.width, image.height] * 2)).round(1)
    grounded = document.replace(
        regions=tuple(Region(i, 0, tuple(box)) for i, box in enumerate(corners.tolist()))
    )
    renumbered = {
        entity: Choice(*(tuple(ids[index] for index in part) for part in choice))
        for entity, choice in choices.items()
    }
    return with_choices(grounded, phrases, renumbered)


def _phrases(document: Document, has_given_mentions: bool) -> list[Phrase]:
    mentions = [m for m in document.mentions if has_given_mentions or m.kind != "verb"]
    if len(mentions) > MAX_PHRASES:
        raise InputError(
            f"a picture's text has over {MAX_PHRASES} mentions; keep what describes it"
        )
    return find_phrases(mentions, Wording(document))


def _check_inside(regions: Sequence[Region], size: tuple[int, int]) -> None:
    for region in regions:
        if region.box[0] >= size[0] or region.box[1] >= size[1] or min(region.box[2:]) <= 0:
            raise InputError(
                f"the box {region.box} lies outside the {size[0]} by {size[1]} picture; correct it"
            )
    if (
        regions
        and min(size) > 2
        and max(corner for region in regions for corner in region.box) <= 1
    ):
        raise InputError("every box lies within one pixel; give pixels, not shares of the picture")
