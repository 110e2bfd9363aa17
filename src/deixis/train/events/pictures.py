"""Fits Lin-Sem for an image encoder, and sets the ensemble on development data."""

import json
import shutil
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from deixis.api.events import load_model
from deixis.api.resolver import default_resolver
from deixis.benchmarks.events.corpora import load_ecbplus
from deixis.benchmarks.events.pictures import Labelled, compare_labelled
from deixis.events.difficulty import HARD_NEGATIVE, HARD_POSITIVE, Thresholds, similarity
from deixis.events.linker import EventLinker
from deixis.events.linsem import MODELS, LinSem, fused_inputs, picture_pairs, ridge
from deixis.events.model import EventModel
from deixis.events.neural.encoder import ImageEncoder
from deixis.events.pictures import Embed, embed_pairs
from deixis.events.vocabulary import unit
from deixis.formats.files import staged
from deixis.runtime.heads import HeadsManifest
from deixis.runtime.interface import Floats
from deixis.train.events.cache import remembered
from deixis.train.events.scorers import logistic
from deixis.train.events.vocabulary import principal_axes

IMAGE_ENCODER = "facebook/dinov2-small"
_COMPONENTS = 32
# Thousands of pairs share a few hundred pictures, so the fused model is held back firmly.
_FUSED_PENALTY = 100


def for_encoder(encoder: str, data: str | PathLike[str], output: str | PathLike[str]) -> None:
    """Copy the bundled model to a folder, with maps for another hub encoder fitted on ECB+."""
    card = shutil.ignore_patterns("README.md")
    embed, splits = ImageEncoder(encoder), [load_ecbplus(Path(data), s) for s in ("train", "dev")]
    with staged(Path(output)) as folder:
        shutil.copytree(load_model(None).heads.folder, folder, ignore=card, dirs_exist_ok=True)
        model = EventModel(folder)
        linker = EventLinker(default_resolver().pipeline, model)
        train, dev = (list(compare_labelled(linker, key)) for key in splits)
        fit_pictures(model, encoder, embed, train, dev).save(folder)


def remembering(encoder: str, cache: Path) -> Embed:
    """An image encoder that keeps its answers in a folder."""
    embed = ImageEncoder(encoder)

    def compute(missing: list[str]) -> Floats:
        return embed([tuple(json.loads(key)) for key in missing])

    def lookup(items: Sequence[tuple[str, ...]]) -> Floats:
        keys = list(map(json.dumps, items))
        return np.array(remembered(cache / "pictures.safetensors", keys, compute), np.float32)

    return lookup


def fit_pictures(
    model: EventModel,
    encoder: str,
    embed: Embed,
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
) -> HeadsManifest:
    """Save the maps in a model's folder, and return its manifest with their settings."""
    texts, embeddings, corefer, _ = _pictured(train, embed)
    maps = fit_maps(texts, embeddings, model.score(texts), corefer)
    maps.save(model.heads.folder)

    scored = [(found.mentions, found) for found in (batch.found for batch in dev) if found.mentions]
    totals = np.concatenate([similarity(m, found.first, found.second) for m, found in scored])
    thresholds = Thresholds.fit(totals, np.concatenate([batch.corefer for batch in dev]))
    texts, embeddings, corefer, rows = _pictured(dev, embed)
    threshold = model.settings["threshold"]
    categories = thresholds.categorise(totals[rows], model.score(texts) >= threshold)
    answers = maps.chances(texts, embeddings, model.score)
    is_right = {name: (answers[name] >= threshold) == corefer for name in MODELS}
    routes = [
        MODELS[int(np.argmax([is_right[name][categories == hard].sum() for name in MODELS]))]
        for hard in (HARD_POSITIVE, HARD_NEGATIVE)
    ]
    settings = {"image_encoder": encoder, "difficulty": list(thresholds), "routes": routes}
    return replace(model.heads.manifest, settings=model.settings | settings)


def fit_maps(texts: Floats, embeddings: Floats, chances: Floats, corefer: np.ndarray) -> LinSem:
    """Fit both ridge maps, and the fused model."""
    distinct = unit(np.unique(embeddings.reshape(-1, embeddings.shape[2]), axis=0))
    mean = distinct.mean(axis=0)
    axes = principal_axes(distinct - mean, _COMPONENTS)
    pictures = picture_pairs(embeddings, mean, axes)
    centre, spread = texts.mean(axis=0), texts.std(axis=0) + 0.02
    standard = (texts - centre) / spread
    fused = logistic(fused_inputs(chances, pictures)[:, :-1], corefer, _FUSED_PENALTY)
    maps = ridge(pictures, standard), ridge(standard, pictures)
    return LinSem(mean, axes, centre, spread, *maps, np.array(fused, np.float32))


def _pictured(batches: Sequence[Labelled], embed: Embed) -> tuple[np.ndarray, ...]:
    """The texts, embeddings and labels of the pairs with pictures, and their rows among all."""
    parts, before = [], 0
    for batch in batches:
        rows, embeddings = embed_pairs(batch.found, embed)
        if len(rows):
            texts = batch.found.inputs.texts(rows)
            parts.append((texts, embeddings, batch.corefer[rows], rows + before))
        before += len(batch.corefer)
    return tuple(np.concatenate(column) for column in zip(*parts, strict=True))
