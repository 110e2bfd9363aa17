"""RecipeRef (Fang, Baldwin and Verspoor 2022): typed pairs of mentions, with none given."""

from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from deixis.api.recipes import Tracker
from deixis.benchmarks.prediction import Predictor, Progress
from deixis.core import Corpus
from deixis.formats import read
from deixis.formats.recipes.reciperef import LABELS, SCHEME
from deixis.formats.recipes.scheme import IDENTITY
from deixis.metrics.links import score_links

_GROUPS = {type: "coreference" if type == IDENTITY else "bridging" for type in LABELS}


def load_reciperef(data: Path, split: str) -> Corpus:
    """One split of the corpus."""
    return read(data / "reciperef" / f"{split}.english.jsonlines", "reciperef")


def evaluate_reciperef(
    data: Path, split: str, model: str | PathLike[str] | None, progress: Progress | None = None
) -> dict[str, Any]:
    """A pair is right if both spans are exact and its label is the corpus's."""
    key = load_reciperef(data, split).documents
    response = Predictor(Tracker(model, scheme=SCHEME).pipe, progress).from_tokens(key)
    groups = score_links(key, response, _GROUPS)
    scores = {
        "bridging": groups["bridging"],
        "coreference": groups["coreference"],
        "bridging_any_label": score_links(key, response, _GROUPS, fine=False)["bridging"],
        **score_links(key, response, {type: type for type in LABELS if type != IDENTITY}),
    }
    del scores["all"]
    return {
        "score": scores["bridging"].f1,
        "metric": "bridging relation F1",
        "documents": len(key),
        **{name: asdict(score) for name, score in scores.items()},
        "signature": "links|mentions:predicted|match:exact|labels:fine",
    }
