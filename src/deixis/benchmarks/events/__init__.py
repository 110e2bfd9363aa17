"""The benchmarks for events."""

from importlib import import_module
from typing import Any

from deixis.benchmarks.protocol import Benchmark, Trial


def _benchmark(module: str, function: str, corpus: str, *splits: str) -> Benchmark:
    def run(trial: Trial) -> dict[str, Any]:
        figures: dict[str, Any] = getattr(import_module(f"{__name__}.{module}"), function)(trial)
        return figures

    return Benchmark(run, corpus, splits)


BENCHMARKS = {
    "ecbplus": _benchmark("text", "evaluate_ecbplus", "ecbplus", "test", "dev"),
    "ecbplus-pictures": _benchmark("pictures", "evaluate_pictures", "ecbplus", "test", "dev"),
    "ecbplus-meta": _benchmark("text", "evaluate_ecbplus_meta", "ecbplus-meta", "test", "dev"),
    "gvc": _benchmark("text", "evaluate_gvc", "gvc", "dev"),
    "wec-eng": _benchmark("text", "evaluate_wec", "wec-eng", "test", "dev"),
}
