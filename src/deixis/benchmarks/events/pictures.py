"""Compares text alone with each multimodal model on ECB+, with gold mentions and real pictures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from deixis.api.events import load_model, picture_scorer
from deixis.api.resolver import default_resolver
from deixis.benchmarks.events import corpora
from deixis.benchmarks.events.scoring import in_parts, interval, with_events
from deixis.benchmarks.events.text import model_of
from deixis.benchmarks.protocol import Trial
from deixis.core import Document, MissingExtraError
from deixis.events.difficulty import CATEGORIES, Thresholds, route, similarity
from deixis.events.linker import EventLinker
from deixis.events.linsem import MODELS
from deixis.events.model import Comparison, EventModel
from deixis.events.pictures import PictureScorer, embed_pairs
from deixis.events.sparse import numbered
from deixis.formats.files import AnyPath, writing
from deixis.runtime.interface import Floats


@dataclass(frozen=True)
class Labelled:
    """A batch's scored pairs, its gold documents, and which pairs corefer."""

    found: Comparison
    key: list[Document]
    corefer: np.ndarray

    @classmethod
    def of(cls, found: Comparison, key: list[Document]) -> Labelled:
        events = numbered(m.entity.identity for document in key for m in document.mentions)
        return cls(found, key, events[found.first] == events[found.second])

    def response(self, model: EventModel, chances: Floats) -> list[Document]:
        """The documents with the events that these chances give."""
        labels = iter(model.cluster(self.found, chances)[0].tolist())
        return [
            with_events(d, {s: f"{self.key[0].id}/{next(labels)}" for s in corpora.spans_of(d)})
            for d in self.key
        ]


def compare_labelled(linker: EventLinker, key: Sequence[Document]) -> Iterable[Labelled]:
    """Score the pairs of gold mentions. The labels are joined to them afterwards."""
    jobs = [(corpora.unlabelled(document), corpora.spans_of(document)) for document in key]
    for batch, found in linker.compare(jobs):
        yield Labelled.of(found, [key[index] for index in batch.new])


def evaluate_pictures(trial: Trial, plot: AnyPath | None = None) -> dict[str, Any]:
    """Each model's CoNLL score, its gain over text, and its accuracy in each category of pairs.

    Args:
        trial: The data, the split and the model.
        plot: Where to draw the density of the similarity in each category.
    """
    model = load_model(model_of(trial))
    scorer = picture_scorer(model, "ensemble")
    linker = EventLinker(default_resolver().pipeline, model)
    batches = list(compare_labelled(linker, corpora.load_ecbplus(trial.data, trial.split)))
    similarities, pictured, answers = zip(*(_answer(b, scorer) for b in batches), strict=True)

    key = [document for batch in batches for document in batch.key]
    responses = {
        name: [
            document
            for batch, some in zip(batches, answers, strict=True)
            for document in batch.response(model, some[name])
        ]
        for name in answers[0]
    }
    figures: dict[str, dict[str, Any]] = {name: {} for name in responses}
    for scope, only_pictured in (("all", False), ("pictured", True)):
        kept = [i for i, document in enumerate(key) if document.images or not only_pictured]
        some = {name: [response[i] for i in kept] for name, response in responses.items()}
        scores = in_parts([key[i] for i in kept], some)
        for name, own in scores.items():
            gain = scores["text"].paired_test(own)["conll"]
            figures[name] |= {
                scope: own.conll,
                f"{scope}_interval": interval(own),
                f"{scope}_gain_interval": gain.interval,
            }

    settings = model.settings
    corefer = np.concatenate([batch.corefer for batch in batches])
    totals, has_pictures = np.concatenate(similarities), np.concatenate(pictured)
    categories = Thresholds(*settings["difficulty"]).categorise(totals, corefer)
    counts = {}
    for number, category in enumerate(CATEGORIES):
        chosen = (categories == number) & has_pictures
        counts[category] = int(chosen.sum())
        for name in figures:
            says_yes = np.concatenate([some[name] for some in answers]) >= settings["threshold"]
            figures[name][category] = 100 * float((says_yes == corefer)[chosen].mean())
    if plot is not None:
        _plot_densities(totals, categories, plot)
    return {
        "score": figures["ensemble"]["all"],
        "metric": "CoNLL F1 of the ensemble",
        "image_encoder": settings["image_encoder"],
        "pictured_mentions": sum(len(document.mentions) for document in key if document.images),
        **figures,
        "pictured_pairs": counts,
        "signature": scores["text"].signature,
    }


def _answer(batch: Labelled, scorer: PictureScorer) -> tuple[Floats, np.ndarray, dict[str, Floats]]:
    """Each pair's similarity, whether it has pictures, and its chance by each model."""
    found, corefer = batch.found, batch.corefer
    similarities = np.zeros(0, np.float32)
    if found.mentions:
        similarities = similarity(found.mentions, found.first, found.second)
    rows, embeddings = embed_pairs(found, scorer.embed)
    answers = {name: found.chances.copy() for name in ("text", *MODELS)}
    if len(rows):
        for name, chances in scorer.answers(found, rows, embeddings).items():
            answers[name][rows] = chances
    pictured = np.isin(np.arange(len(corefer)), rows)
    thresholds = Thresholds(*scorer.model.settings["difficulty"])
    yes = np.ones_like(found.chances)
    constant = route(thresholds.categorise(similarities, corefer), found.chances, yes, 1 - yes)
    # The last three read the gold label, as the paper's ensemble does: bounds, not systems.
    answers |= {
        "ensemble": scorer.ensemble(similarities, answers),
        "oracle routing": scorer.ensemble(similarities, answers, corefer),
        "oracle constants": np.where(pictured, constant, found.chances),
        "oracle constants everywhere": constant,
    }
    return similarities, pictured, answers


def _plot_densities(similarities: Floats, categories: np.ndarray, path: AnyPath) -> None:
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError as error:
        raise MissingExtraError("train") from error
    from scipy.stats import gaussian_kde

    figure = Figure(figsize=(6.5, 3), layout="constrained")
    axes, grid = figure.subplots(), np.linspace(0, 4, 200)
    for number, name in enumerate(CATEGORIES):
        own = similarities[categories == number]
        axes.fill_between(grid, gaussian_kde(own)(grid), alpha=0.5, label=f"{name} ({len(own):,})")
    axes.set(xlabel="topic + article + Wu-Palmer + cosine", ylabel="density", xlim=(0, 4))
    axes.legend(frameon=False)
    with writing(path):
        figure.savefig(path)
