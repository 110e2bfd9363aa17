"""Runs a benchmark by its name."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from deixis.benchmarks import chains, dialogue, events, recipes, vision
from deixis.benchmarks.books import evaluate_books
from deixis.benchmarks.gap import evaluate_gap
from deixis.benchmarks.knowref import evaluate_knowref
from deixis.benchmarks.prediction import Predict, Predictor, Progress
from deixis.benchmarks.protocol import Benchmark, Trial
from deixis.benchmarks.rewriting import evaluate_rewriting
from deixis.benchmarks.streaming import evaluate_oracle, evaluate_stream
from deixis.benchmarks.winobias import evaluate_winobias
from deixis.core import FormatError, InputError


def _text(run: Callable[..., dict[str, Any]], scheme: str, corpus: str, *splits: str) -> Benchmark:
    """A benchmark for a resolver, which follows `scheme` for it."""

    def run_trial(trial: Trial) -> dict[str, Any]:
        model = trial.model or "small"
        predict = model if callable(model) else _resolver(model, scheme)
        folds = {} if trial.fold is None else {"fold": trial.fold}
        return run(trial.data, trial.split, Predictor(predict, trial.progress), **folds)

    return Benchmark(run_trial, corpus, splits)


_SPLITS = ("test", "dev", "train")
BENCHMARKS = {
    "ontogum": _text(chains.evaluate_ontogum, "ontonotes", "ontogum", *_SPLITS),
    "gum": _text(chains.evaluate_gum, "gum", "gum", *_SPLITS),
    "litbank": _text(chains.evaluate_litbank, "litbank", "litbank", *_SPLITS),
    "fantasycoref": _text(
        chains.evaluate_fantasycoref, "ontonotes", "fantasycoref", "test", "dev", "long"
    ),
    "codi-crac": _text(chains.evaluate_codi_crac, "gum", "codi-crac", *_SPLITS),
    "gap": _text(evaluate_gap, "ontonotes", "gap", "validation", "development", "test"),
    "winobias": _text(evaluate_winobias, "ontonotes", "winobias", "held-out", "all"),
    "knowref": _text(evaluate_knowref, "ontonotes", "knowref", "test"),
    "rewrite": _text(evaluate_rewriting, "ontonotes", "ontogum", "dev", "test"),
    "books": _text(evaluate_books, "ontonotes", "litbank", "copperfield"),
    "stream": Benchmark(evaluate_stream, "ontogum", ("dev", "test")),
    "oracle": Benchmark(evaluate_oracle, "ontogum", _SPLITS),
    **dialogue.BENCHMARKS,
    **vision.BENCHMARKS,
    **events.BENCHMARKS,
    **recipes.BENCHMARKS,
}


def evaluate(
    name: str,
    data: str | PathLike[str],
    model: str | PathLike[str] | Predict | None = None,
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
            By default, the bundled one for the task.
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
    corpus = benchmark.corpus
    if not Path(data, corpus).is_dir():
        raise FormatError(
            f"it has no folder {corpus!r}; give the folder that holds the corpora", data
        )
    figures = benchmark.run(Trial(Path(data), split, model, fold, progress))
    named = None if callable(model) else str(model or "small")
    return {"benchmark": name, "split": split, "model": named, **figures}


def _resolver(model: str | PathLike[str], scheme: str) -> Predict:
    from deixis.api.resolver import Resolver

    return Resolver(model=model, scheme=scheme).pipe
