"""The benchmarks for recipes."""

from typing import Any

from deixis.benchmarks.protocol import Benchmark, Trial
from deixis.core import InputError


def _reciperef(trial: Trial) -> dict[str, Any]:
    from deixis.benchmarks.recipes.reciperef import evaluate_reciperef

    return evaluate_reciperef(trial.data, trial.split, _model(trial), trial.progress)


def _cutl(trial: Trial) -> dict[str, Any]:
    from deixis.benchmarks.recipes.cutl import evaluate_cutl

    return evaluate_cutl(trial.data, trial.split, _model(trial))


def _model(trial: Trial) -> str | None:
    if callable(trial.model):
        raise InputError("the recipe benchmarks take a model's name or folder, not a function")
    return None if trial.model in (None, "small") else str(trial.model)


BENCHMARKS = {
    "reciperef": Benchmark(_reciperef, "reciperef", ("test", "dev", "train")),
    "cutl": Benchmark(_cutl, "cutl", ("prefix", "subgraph")),
}
