"""The benchmarks for recipes."""

from deixis.benchmarks.protocol import Benchmark

BENCHMARKS: dict[str, Benchmark] = {}
