"""The benchmarks for dialogue."""

from typing import Any

from deixis.benchmarks.protocol import Benchmark, Trial


def _friends(trial: Trial) -> dict[str, Any]:
    from deixis.benchmarks.dialogue.friends import evaluate_friends

    return evaluate_friends(trial)


def _common_ground(trial: Trial) -> dict[str, Any]:
    from deixis.benchmarks.dialogue.common_ground import evaluate_common_ground

    return evaluate_common_ground(trial)


BENCHMARKS = {
    "friends": Benchmark(_friends, "friends", ("test", "dev")),
    "common-ground": Benchmark(_common_ground, "friends", ("test", "dev")),
}
