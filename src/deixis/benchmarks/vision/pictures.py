"""Grounding and chains on the pictured items of Flickr30k Entities, with the phrases given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
from msgspec.structs import replace

from deixis.benchmarks.prediction import Progress
from deixis.benchmarks.protocol import Trial
from deixis.benchmarks.vision.flickr import Flickr
from deixis.core import Document, InputError, Mention, Segment, Span, Token
from deixis.formats.pictures.flickr import UNANNOTATED
from deixis.metrics import score_documents
from deixis.runtime.heads import Heads
from deixis.runtime.interface import Floats
from deixis.vision import boxes as geometry
from deixis.vision.expectations import read_inputs
from deixis.vision.grounding import with_sighting
from deixis.vision.models import TASK, base_pipeline, default_heads
from deixis.vision.phrases import Wording, find_phrases
from deixis.vision.ranking import SAME_BOX
from deixis.vision.repair import link_captions
from deixis.vision.scene import Embed, Scene, default_detector
from deixis.vision.sighting import Sighting

_DEPTHS = (1, 5, 10)
_CONSIDERED = 40


@dataclass(frozen=True)
class Item:
    """A labelled document, its encoded picture, and the models to try on it."""

    key: Document
    scene: Scene
    embed: Embed
    heads: Heads

    def sight(
        self, segments: Sequence[Segment], spans: Iterable[Span]
    ) -> tuple[Document, Sighting | None]:
        """Resolve some neighbouring captions, of which the model gets the words and the spans."""
        start, end = segments[0].start, segments[-1].end
        bare = Document(
            self.key.text[start:end],
            self.key.id,
            tokens=tuple(
                Token(t.start - start, t.end - start)
                for t in self.key.tokens
                if start <= t.start < end
            ),
            segments=tuple(Segment(s.start - start, s.end - start) for s in segments),
            images=self.key.images,
        )
        ((document, states),) = base_pipeline().encode(
            [(bare, [(a - start, b - start) for a, b in spans])]
        )
        if not (phrases := find_phrases(document.mentions, Wording(document))):
            return document, None
        return document, Sighting(
            phrases, read_inputs(phrases, states), self.scene, self.embed, self.heads
        )


def heads_for(trial: Trial) -> Heads:
    """The bundled heads, or those in the folder that the user chose."""
    if callable(trial.model):
        raise InputError("this benchmark takes a folder from `deixis train --recipe vision`")
    return default_heads() if trial.model in (None, "small") else Heads(TASK, trial.model)


def _items(trial: Trial, flickr: Flickr) -> Iterator[Item]:
    heads, detector = heads_for(trial), default_detector()
    names = flickr.ids(trial.split, pictured=True)
    track: Progress = trial.progress or (lambda documents, _: documents)
    for key in track(map(flickr.document, names), len(names)):
        yield Item(key, detector.see(flickr.picture(key.id or "")), detector.embed, heads)


def evaluate_grounding(trial: Trial) -> dict[str, Any]:
    """Recall at 1, 5 and 10 of any gold box, at IoU 0.5, beside plain OWL-ViT."""
    flickr = Flickr(trial.data)
    items = _items(trial, flickr)
    rows = [(flickr.is_full_size(item.key.id or ""), grounding_ranks(item)) for item in items]
    ranks = np.concatenate([own for _, own in rows])
    figures = _recalls(ranks)
    full_size = [own for is_full, own in rows if is_full]
    return {
        "score": figures["deixis"]["recall_at_1"],
        "metric": "Recall@1",
        "gain": figures["deixis"]["recall_at_1"] - figures["owlvit"]["recall_at_1"],
        "pictures": len(rows),
        "phrases": len(ranks),
        "full_size_phrases": sum(map(len, full_size)),
        **figures,
        **{
            f"{k}_full_size": v
            for k, v in (_recalls(np.concatenate(full_size)) if full_size else {}).items()
        },
        "signature": f"phrases:given|captions:apart|box:any|iou:0.5|deixis:{version('deixis')}",
    }


def grounding_ranks(item: Item) -> np.ndarray:
    """For each boxed phrase, the rank of the first right box in each of `_recalls`' systems."""
    key, ranks = item.key, []
    plain = item.scene.logits(item.embed([mention.text for mention in key.mentions]))
    owlvit = dict(zip(key.mentions, plain, strict=True))
    for caption in key.segments:
        mentions = [m for m in key.mentions if caption.start <= m.start < caption.end]
        document, sighting = item.sight([caption], [(m.start, m.end) for m in mentions])
        ranked = {}
        if sighting:
            document = with_sighting(document, sighting, is_captions=False)
            for phrase, merits in zip(sighting.phrases, sighting.merits, strict=True):
                boxes = sighting.evidence.scene.boxes[np.argsort(-merits)[:_CONSIDERED]]
                ranked[phrase.mention.id] = boxes[geometry.distinct(boxes, max(_DEPTHS), SAME_BOX)]
        for gold, ours in zip(mentions, document.mentions, strict=True):
            if gold.regions:
                systems = (
                    ranked.get(ours.id, item.scene.boxes[:0]),
                    geometry.unit_boxes(ours.regions[:1], key),
                    item.scene.boxes[np.argsort(-owlvit[gold])],
                )
                ranks.append([_rank(gold, boxes) for boxes in systems])
    return np.array(ranks).reshape(-1, 3)


def _rank(gold: Mention, boxes: Floats) -> float:
    """The place, from 1, of the first right one among boxes."""
    fits = geometry.overlaps(
        boxes[: max(_DEPTHS)], geometry.unit_boxes(gold.regions, gold.document)
    )
    return float(min(np.flatnonzero(fits.max(1) >= SAME_BOX) + 1, default=np.inf))


def _recalls(ranks: np.ndarray) -> dict[str, dict[str, float]]:
    """Our ranking; the first region that `resolve` returns, which may be none; plain OWL-ViT."""
    return {
        name: {f"recall_at_{depth}": 100 * float(np.mean(own <= depth)) for depth in depths}
        for (name, depths), own in zip(
            (("deixis", _DEPTHS), ("as_returned", (1,)), ("owlvit", _DEPTHS)), ranks.T, strict=True
        )
    }


def evaluate_chains(trial: Trial) -> dict[str, Any]:
    """The CoNLL F1 that the picture adds to the text-only model, on annotated mentions."""
    return chain_figures(chain_answers(item) for item in _items(trial, Flickr(trial.data)))


def chain_answers(item: Item) -> tuple[Document, Document, Document, Document]:
    """The key, then the answers of the general resolver, of the text heads and of all the heads."""
    annotated = tuple(
        replace(m.record, regions=()) for m in item.key.mentions if m.entity.type != UNANNOTATED
    )
    key = item.key.replace(mention_records=annotated)
    document, sighting = item.sight(key.segments, [mention.spans[0] for mention in annotated])
    if sighting is None:
        return key, document, document, document
    threshold = item.heads.manifest.settings["same_by_words"]
    by_words = link_captions(document, sighting.phrases, sighting.same_by_words, threshold)
    return key, document, by_words, with_sighting(document, sighting, is_captions=True)


def chain_figures(answers: Iterable[tuple[Document, ...]]) -> dict[str, Any]:
    """Score what `chain_answers` gave for each item."""
    key, *responses = zip(*answers, strict=True)
    resolver, text, picture = (score_documents(key, response) for response in responses)
    test = text.paired_test(picture)
    chains_only = [
        score_documents(key, response, singletons=False).conll for response in responses[1:]
    ]
    return {
        "score": test["conll"].difference,
        "metric": "CoNLL F1 gained from the picture",
        "interval": test["conll"].interval,
        "p_value": test["conll"].p_value,
        "documents": len(key),
        "gain_without_singletons": chains_only[1] - chains_only[0],
        "corpora": {
            "general resolver": resolver.to_dict(),
            "text only": text.to_dict(),
            "with the picture": picture.to_dict(),
        },
        "signature": test.signature,
    }
