"""The benchmarks for vision."""

from deixis.benchmarks.protocol import Benchmark

BENCHMARKS: dict[str, Benchmark] = {}
