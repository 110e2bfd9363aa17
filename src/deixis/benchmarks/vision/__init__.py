"""The benchmarks for pictures and prepositions."""

from importlib import import_module
from typing import Any

from deixis.benchmarks.protocol import Benchmark, Trial


def _lazy(module: str, function: str, corpus: str, *splits: str) -> Benchmark:
    def run(trial: Trial) -> dict[str, Any]:
        figures: dict[str, Any] = getattr(import_module(f"{__name__}.{module}"), function)(trial)
        return figures

    return Benchmark(run, corpus, splits)


_FLICKR, _VISEN = "flickr30k_entities", "visen_prepositions"
BENCHMARKS = {
    "grounding": _lazy("pictures", "evaluate_grounding", _FLICKR, "test", "val"),
    "flickr-chains": _lazy("pictures", "evaluate_chains", _FLICKR, "test", "val"),
    "vispro": _lazy("vispro", "evaluate_vispro", "vispro", "test", "val"),
    "prepositions-coco": _lazy("prepositions", "evaluate_coco", _VISEN, "test"),
    "prepositions-flickr": _lazy("prepositions", "evaluate_flickr", _VISEN, "test"),
}
