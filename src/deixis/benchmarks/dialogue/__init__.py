"""The benchmarks for dialogue."""

from deixis.benchmarks.protocol import Benchmark

BENCHMARKS: dict[str, Benchmark] = {}
