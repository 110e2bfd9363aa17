"""The benchmarks for events."""

from deixis.benchmarks.protocol import Benchmark

BENCHMARKS: dict[str, Benchmark] = {}
