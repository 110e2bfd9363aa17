"""Times every feature through the API, the command and the server, beside its peer.

python -m venv /tmp/peer
/tmp/peer/bin/pip install fastcoref==2.1.6 "transformers<4.50"
/tmp/peer/bin/pip install scorch coreference-eval
python -m bench --data DIR --peer /tmp/peer/bin/python
"""

import argparse
import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from bench import processes
from bench.client import post
from bench.features import FEATURES, Body, Feature
from bench.inputs import Inputs

ROOT = Path(__file__).parents[1]
# From the largest size down. Each repeat has another input, so that no cache flatters it.
REPEATS = (1, 5, 15)
# These take a second or more whatever the size.
SLOW = ("captions",)


class Sample(NamedTuple):
    """One input, with the folder of its files."""

    bodies: list[Body]
    folder: Path


class Timing(NamedTuple):
    """Seconds from nothing to a first result; then, by size, seconds and peak megabytes."""

    cold: float
    sizes: list[tuple[float, float]]


def draw(feature: Feature, data: Path, scratch: str) -> list[list[Sample]]:
    """A group to warm up on, then one for each size."""
    make = getattr(Inputs(data), feature.source)
    repeats = [1 if feature.source in SLOW else n for n in REPEATS[: len(feature.sizes)]]
    groups = []
    for size, count in zip((feature.sizes[0], *feature.sizes), (1, *repeats[::-1]), strict=True):
        folders = [Path(mkdtemp(dir=scratch)) for _ in range(count)]
        groups.append([Sample(make(size, folder), folder) for folder in folders])
    return groups


def time_api(python: str, name: str, groups: list[list[Sample]]) -> Timing:
    """A feature's or a peer's Python interface."""
    worker = [python, "-m", "bench.worker", name]
    inputs = [[sample.bodies for sample in group] for group in groups]
    _, printed = processes.run(worker, ROOT, json.dumps(inputs))
    cold, _ = processes.run(worker, ROOT, json.dumps([[inputs[0][0][:1]]]))
    return Timing(cold, json.loads(printed.splitlines()[-1])[1:])


def time_command(feature: Feature, groups: list[list[Sample]]) -> Timing:
    """Every run of a command is a cold start."""
    sizes = [processes.command(feature.command.split(), group[0].folder) for group in groups[1:]]
    return Timing(sizes[0][0], sizes)


def time_server(feature: Feature, groups: list[list[Sample]]) -> Timing:
    """A server of its own for each feature. Many bodies are sent by many clients at once."""
    start, sizes = time.perf_counter(), []
    with processes.server("--model", feature.model) as (pid, port):

        def seconds(bodies: list[Body]) -> float:
            before = time.perf_counter()
            assert post(port, feature.route, bodies) == {200: len(bodies)}
            return time.perf_counter() - before

        seconds(groups[0][0].bodies[:1])
        cold = time.perf_counter() - start
        for group in groups[1:]:
            times = [seconds(sample.bodies) for sample in group]
            sizes.append((median(times), processes.peak_megabytes(pid)))
    return Timing(cold, sizes)


def figure(number: float) -> str:
    """Three significant digits."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def duration(seconds: float) -> str:
    """In the unit that reads best."""
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(1000 * seconds)} ms"


def print_row(cells: Iterable[object]) -> None:
    """A row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_sizes(name: str, feature: Feature, timings: list[Timing | None]) -> None:
    """A row for each size: the API's rate, each interface's time and memory, and the lead."""
    for index, size in enumerate(feature.sizes):
        own = [timing and timing.sizes[index] for timing in timings]
        cells = [f"{duration(cell[0])}, {cell[1]:,.0f} MB" if cell else "" for cell in own]
        lead = f"{own[-1][0] / own[0][0]:.1f}×" if own[-1] else ""
        unit = feature.source.replace("_", " ")
        print_row([f"`{name}`", f"{size:,} {unit}", figure(size / own[0][0]), *cells, lead])


def main() -> None:
    """Print a table by size and one of cold starts."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--peer", help="a Python that has the peers")
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=FEATURES, metavar="FEATURE")
    options = parser.parse_args()
    columns, starts, peers = ("API", "Command", "Server", "Peer"), {}, {}
    print_row(["Feature", "Input", "A second", *columns, "Lead"])
    print("|---|---|" + "--:|" * 6)
    for name in options.only:
        feature = FEATURES[name]
        with TemporaryDirectory() as scratch:
            groups = draw(feature, options.data, scratch)
            api = time_api(sys.executable, name, groups)
            key = feature.peer, feature.source
            if feature.peer and options.peer and key not in peers:
                python = sys.executable if feature.peer == "transformers" else options.peer
                peers[key] = time_api(python, feature.peer, groups)
            served = time_server(feature, groups) if feature.route else None
            starts[name] = [api, time_command(feature, groups), served, peers.get(key)]
        print_sizes(name, feature, starts[name])
    print()
    print_row(["Cold start", *columns])
    print("|---|" + "--:|" * 4)
    for name, timings in starts.items():
        print_row([f"`{name}`", *(duration(timing.cold) if timing else "" for timing in timings)])


if __name__ == "__main__":
    main()
