"""Times Deixis beside fastcoref, each in fresh processes, on text from a book.

    python -m venv /tmp/peer
    /tmp/peer/bin/pip install torch==2.13.0 fastcoref==2.1.6 "transformers<4.50"
    python bench/speed.py --book BOOK.txt --peer /tmp/peer/bin/python

fastcoref's cost does not depend on its weights, so it runs with random ones of F-coref's shape.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

WORKER = Path(__file__).with_name("speed_worker.py")
COLD_STARTS = 3
# Past the table of contents, and past the opening that LitBank labels.
SKIPPED_WORDS = 5000


def workloads(book: str) -> dict[str, list[str]]:
    """Stretches of the book that do not overlap, so that no text is read twice."""
    words = iter(book.split()[SKIPPED_WORDS:])

    def texts(count: int, length: int) -> list[str]:
        return [" ".join(next(words) for _ in range(length)) for _ in range(count)]

    return {
        "warm-up": texts(4, 100),
        "one sentence": texts(30, 25),
        "600 texts of 25 words": texts(600, 25),
        "20 texts of 700 words": texts(20, 700),
        "one text of 10,000 words": texts(1, 10_000),
    }


def timed(command: list[str]) -> tuple[float, str]:
    """The seconds that a process takes, and what it prints."""
    start = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)
    return time.perf_counter() - start, finished.stdout


def measure(worker: list[str], inputs: Path, names: list[str]) -> dict[str, float]:
    """One system's figures through its Python interface."""
    starts = [timed([*worker, str(inputs), "cold"])[0] for _ in range(COLD_STARTS)]
    figures = {"cold start, s": statistics.median(starts)}
    for name in names:
        figures |= json.loads(timed([*worker, str(inputs), name])[1].splitlines()[-1])
    return figures


def measure_command(model: str, texts: dict[str, list[str]], book: Path, folder: Path) -> None:
    """Print the command's figures, which include starting, reading and writing."""
    many = folder / "many.jsonl"
    many.write_text("".join(json.dumps({"text": t}) + "\n" for t in texts["20 texts of 700 words"]))
    for command in ("resolve", "rewrite"):
        start = [sys.executable, "-m", "deixis", command, "--model", model]
        sentence = [*start, "--text", texts["one sentence"][0]]
        seconds = statistics.median(timed(sentence)[0] for _ in range(COLD_STARTS))
        print(f"deixis {command}, one sentence: {seconds:.2f} s")
        print(f"deixis {command}, 20 texts of 700 words: {timed([*start, str(many)])[0]:.2f} s")
    seconds = timed([*start, str(book)])[0]
    words = len(book.read_text("utf-8").split())
    print(f"deixis rewrite, the book of {words:,} words: {seconds:.1f} s")


def main() -> None:
    """Print a table with a column for each system."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--book", type=Path, required=True, help="plain text, 50,000 words or more")
    parser.add_argument("--peer", help="a Python that has fastcoref")
    parser.add_argument("--models", nargs="+", default=["small"])
    arguments = parser.parse_args()
    texts = workloads(arguments.book.read_text("utf-8"))
    with TemporaryDirectory() as name:
        inputs = Path(name, "inputs.json")
        inputs.write_text(json.dumps(texts))
        workers = {
            model: [sys.executable, str(WORKER), "deixis", model] for model in arguments.models
        }
        if arguments.peer:
            workers["fastcoref"] = [arguments.peer, str(WORKER), "fastcoref", f"{name}/weights"]
            timed([*workers["fastcoref"], str(inputs), "make-weights"])
        columns = {system: measure(w, inputs, list(texts)[1:]) for system, w in workers.items()}
        print("| |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
        for row in columns[arguments.models[0]]:
            cells = (figures[row] for figures in columns.values())
            print(f"| {row} |", " | ".join(f"{c:,.{2 if c < 100 else 0}f}" for c in cells), "|")
        measure_command(arguments.models[0], texts, arguments.book, Path(name))


if __name__ == "__main__":
    main()
