"""`deixis evaluate`: rerun a named benchmark."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from deixis.cli.progress import track
from deixis.cli.score import print_scores
from deixis.cli.tables import AsJson, print_figures, print_json, print_signature, wants_json

_NAMES = (
    "ontogum, gum, litbank, fantasycoref, codi-crac, gap, winobias, knowref, rewrite, books, "
    "stream, oracle, friends, common-ground, grounding, flickr-chains, vispro, prepositions-coco, "
    "prepositions-flickr, ecbplus, ecbplus-pictures, ecbplus-meta, gvc, wec-eng, reciperef or cutl."
)


def evaluate(
    name: Annotated[str, typer.Argument(help=_NAMES)],
    data: Annotated[Path, typer.Option(help="The folder that holds a folder for each corpus.")],
    model: Annotated[
        str | None,
        typer.Option(help="small, large or a folder; by default the bundled model."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="By default, the one on which results are published.")
    ] = None,
    fold: Annotated[int | None, typer.Option(help="LitBank's fold, 0 (the default) to 9.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run a model on a benchmark."""
    from deixis.benchmarks import evaluation

    progress = partial(track, name)
    result = evaluation.evaluate(name, data, model, split=split, fold=fold, progress=progress)
    if wants_json(as_json):
        print_json(result)
    else:
        print_result(result)


def print_result(result: dict[str, Any]) -> None:
    """Print a benchmark's tables, then its single figures and its headline."""
    rest = dict(result)
    name, split, metric, score, signature = map(
        rest.pop, ("benchmark", "split", "metric", "score", "signature")
    )
    for corpus, scores in rest.pop("corpora", {}).items():
        print_scores(corpus, scores)
    if "conll" in rest:
        print_scores(name, rest)
        del rest["conll"]
    elif groups := {key: value for key, value in rest.items() if isinstance(value, dict)}:
        print_figures(name, groups)
    singles = {key: {"": value} for key, value in rest.items() if not isinstance(value, dict)}
    print_figures(f"{name}, {split}", {metric: {"": score}} | singles)
    print_signature(signature)
