"""The recipe for events. Weights are fitted on ECB+ train, and checked on its dev."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from msgspec import structs

from deixis.api.resolver import default_resolver
from deixis.benchmarks.corpora import load_gum
from deixis.benchmarks.events.corpora import load_ecbplus, spans_of, unlabelled
from deixis.benchmarks.events.pictures import Labelled
from deixis.benchmarks.events.scoring import pooled
from deixis.core import Document
from deixis.events.article import Article
from deixis.events.model import TASK, EventModel
from deixis.events.terms import find_terms
from deixis.formats.files import staged, writing
from deixis.linking.pipeline import Job
from deixis.runtime.heads import HeadsManifest
from deixis.runtime.manifest import Source
from deixis.train.events import scorers
from deixis.train.events.pictures import IMAGE_ENCODER, fit_pictures, remembering
from deixis.train.events.scorers import Example
from deixis.train.events.senses import fit_senses, quantise, teach
from deixis.train.events.teacher import TEACHER, Teacher
from deixis.train.events.triggers import fit_triggers
from deixis.train.events.vocabulary import compress, embed_words
from deixis.train.heads import save_head

_SOURCES = (
    Source("ECB+, train topics (Cybulska and Vossen 2014)", "Labels CC BY 3.0; articles unstated"),
    Source("Pictures of ECB+ articles, train topics (Nath et al. 2024)", "Unstated"),
    Source(
        "GUM 11.1, train text without its labels (Zeldes 2017)", "CC BY to CC BY-NC-SA, by genre"
    ),
    Source(TEACHER, "Apache 2.0"),
    Source(IMAGE_ENCODER, "Apache 2.0"),
)
_GENRES = "news bio court interview speech fiction voyage essay letter textbook".split()  # noqa: SIM905
_CALIBRATION_STEP = 20
_TRIGGER_THRESHOLDS = (0.3, 0.4, 0.5, 0.6)
# From cross-validation over the train and dev topics; dev alone is too small to choose by.
_THRESHOLD = 0.3


def rebuild(data: Path, output: Path) -> HeadsManifest:
    """Train everything. The answers of the large models stay in `output/cache` for another run."""
    cache = output / "cache"
    with writing(output):
        cache.mkdir(parents=True, exist_ok=True)
    with staged(output) as folder:
        return _build(data, folder, cache)


def _build(data: Path, output: Path, cache: Path) -> HeadsManifest:
    key = {split: load_ecbplus(data, split) for split in ("train", "dev")}
    articles = {split: _read([(unlabelled(d), None) for d in key[split]]) for split in key}
    _distil(data, Teacher(cache), key["train"], articles["train"], output)
    manifest = HeadsManifest(task=TASK, base="small", sources=_SOURCES)
    model = _saved(manifest, output)
    train, dev = (
        [
            Example(
                document, model.with_senses(article), find_terms(document.text, model.vocabulary)
            )
            for document, article in zip(key[split], articles[split], strict=True)
        ]
        for split in key
    )

    marked = load_ecbplus(data, "train", unchecked=True)
    triggers = fit_triggers([example.article for example in train], marked, model.vocabulary)
    words = torch.zeros(9, triggers.width)
    save_head(triggers, {"words": words}, {"words": 1}, output / "triggers.onnx")
    model = _saved(structs.replace(manifest, settings=_fit_scorers(train, model)), output)

    compared = [_compare(examples, model) for examples in (train, dev)]
    trigger_f1, trigger_threshold = max(
        (_trigger_f1(dev, model, t), t) for t in _TRIGGER_THRESHOLDS
    )
    model.settings.update(trigger_threshold=trigger_threshold, threshold=_THRESHOLD)
    conll = _conll(compared[1], model)
    scores = {"dev_conll_f1": round(conll, 2), "dev_trigger_f1": round(trigger_f1, 2)}
    manifest = fit_pictures(model, IMAGE_ENCODER, remembering(IMAGE_ENCODER, cache), *compared)
    manifest = structs.replace(manifest, scores=scores)
    manifest.save(output)
    return manifest


def _read(jobs: Sequence[Job]) -> list[Article]:
    return list(map(Article.of, replace(default_resolver().pipeline, scheme="gum").encode(jobs)))


def _saved(manifest: HeadsManifest, output: Path) -> EventModel:
    manifest.save(output)
    return EventModel(output)


def _distil(
    data: Path, teacher: Teacher, key: Sequence[Document], news: list[Article], output: Path
) -> None:
    vocabulary = compress(*embed_words(teacher, (document.text for document in key)))
    vocabulary.save(output)
    gum = [d for d in load_gum(data, "train") if str(d.id).split("_")[1] in _GENRES]
    articles = news + _read([(Document(document.text), []) for document in gum])
    checked = {d.text[start:end] for d in key for start, end in d.metadata["checked"]}
    network = fit_senses(articles, teach(teacher, articles), vocabulary, checked)
    quantise(network, articles[::_CALIBRATION_STEP], vocabulary)
    inputs = {"words": torch.zeros(9, network.width), "sentences": torch.zeros(9, dtype=torch.long)}
    save_head(network, inputs, dict.fromkeys(inputs, 1), output / "senses.onnx")


def _fit_scorers(examples: Sequence[Example], model: EventModel) -> dict[str, list[float]]:
    """Save both scorers, and return the settings that they depend on."""
    stories = scorers.fit_stories(examples)
    labelled = [g for g in scorers.groups_of(examples, 3) if any(e.key.mentions for e in g)]
    groups = [scorers.mentions_of(group, stories, model.vocabulary) for group in labelled]
    index = scorers.fit_index(groups)
    fitted = scorers.fit_scorers(groups, [g[0].key.metadata["topic"] for g in labelled], index)
    for name, (scorer, texts) in zip(("pairs", "clusters"), fitted, strict=True):
        save_head(scorer, {"texts": texts}, {"texts": 1}, model.heads.folder / f"{name}.onnx")
    return {"stories": stories, "index": index}


def _compare(examples: Sequence[Example], model: EventModel) -> list[Labelled]:
    batches = []
    for group in scorers.groups_of(examples, 0):
        key, articles, terms = zip(*group, strict=True)
        triggers = [example.article.triggers(spans_of(example.key)) for example in group]
        batches.append(Labelled.of(model.compare(articles, terms, triggers), list(key)))
    return batches


def _trigger_f1(examples: Sequence[Example], model: EventModel, threshold: float) -> float:
    model.settings["trigger_threshold"] = threshold
    right = total = 0
    for key, article, _ in examples:
        checked = key.metadata["checked"]
        found = {s for s in model.find_triggers(article) if any(a <= s[0] < b for a, b in checked)}
        right += len(found.intersection(spans_of(key)))
        total += len(found) + len(key.mentions)
    return 200 * right / total


def _conll(batches: Sequence[Labelled], model: EventModel) -> float:
    response = [d for batch in batches for d in batch.response(model, batch.found.chances)]
    return pooled([document for batch in batches for document in batch.key], response).conll
