"""Runs a benchmark by its name."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from deixis.benchmarks import chains
from deixis.benchmarks.gap import evaluate_gap
from deixis.benchmarks.knowref import evaluate_knowref
from deixis.benchmarks.prediction import Predict, Predictor, Progress
from deixis.benchmarks.rewriting import evaluate_rewriting
from deixis.benchmarks.winobias import evaluate_winobias
from deixis.core import FormatError, InputError


@dataclass(frozen=True)
class Benchmark:
    """A protocol, the scheme that the resolver follows for it, and its splits, default first."""

    run: Callable[..., dict[str, Any]]
    scheme: str
    splits: tuple[str, ...]
    corpus: str | None = None


BENCHMARKS = {
    "ontogum": Benchmark(chains.evaluate_ontogum, "ontonotes", ("test", "dev", "train")),
    "gum": Benchmark(chains.evaluate_gum, "gum", ("test", "dev", "train")),
    "litbank": Benchmark(chains.evaluate_litbank, "litbank", ("test", "dev", "train")),
    "fantasycoref": Benchmark(chains.evaluate_fantasycoref, "ontonotes", ("test", "dev", "long")),
    "codi-crac": Benchmark(chains.evaluate_codi_crac, "gum", ("test", "dev", "train")),
    "gap": Benchmark(evaluate_gap, "ontonotes", ("validation", "development", "test")),
    "winobias": Benchmark(evaluate_winobias, "ontonotes", ("held-out", "all")),
    "knowref": Benchmark(evaluate_knowref, "ontonotes", ("test",)),
    "rewrite": Benchmark(evaluate_rewriting, "ontonotes", ("dev", "test"), "ontogum"),
}


def evaluate(
    name: str,
    data: str | PathLike[str],
    model: str | PathLike[str] | Predict = "small",
    *,
    split: str | None = None,
    fold: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Return a benchmark's figures as JSON values. `score` is the headline.

    Args:
        name: One of `BENCHMARKS`.
        data: The folder that holds a folder for each corpus.
        model: A model's name or folder, or any function that resolves as `Resolver.pipe` does.
        split: By default, the one on which results are published.
        fold: Which of LitBank's ten folds; by default the first.
        progress: Wraps the stream of results, given their number.
    """
    if name not in BENCHMARKS:
        raise InputError(f"there is no benchmark {name!r}; choose from {', '.join(BENCHMARKS)}")
    benchmark = BENCHMARKS[name]
    split = split or benchmark.splits[0]
    if split not in benchmark.splits:
        raise InputError(
            f"{name} has no split {split!r}; choose from {', '.join(benchmark.splits)}"
        )
    if fold is not None and name != "litbank":
        raise InputError(f"{name} has no folds; only litbank takes one")
    corpus = benchmark.corpus or name
    if not Path(data, corpus).is_dir():
        raise FormatError(
            f"it has no folder {corpus!r}; give the folder that holds the corpora", data
        )
    predict = model if callable(model) else _resolver(model, benchmark.scheme)
    folds = {} if fold is None else {"fold": fold}
    figures = benchmark.run(Path(data), split, Predictor(predict, progress), **folds)
    named = None if callable(model) else str(model)
    return {"benchmark": name, "split": split, "model": named, **figures}


def _resolver(model: str | PathLike[str], scheme: str) -> Predict:
    from deixis.api.resolver import Resolver

    return Resolver(model=model, scheme=scheme).pipe
