"""Times a whole novel, awkward texts at two sizes, and a long stream.

Run `python bench/books.py BOOK.txt` on an idle machine; the docs use David Copperfield.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from statistics import median

import deixis
from deixis.text.sentences import split_sentences

AWKWARD: dict[str, Callable[[str, int], str]] = {
    "No punctuation": lambda book, size: " ".join([w for w in book.split() if w.isalpha()][:size]),
    "No spaces": lambda book, size: "".join(book.split()[:size]),
    "One name": lambda _, size: "Edith " * size,
}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """Time one call."""
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(path: str) -> None:
    """Print a table."""
    book, resolver = Path(path).read_text("utf-8-sig"), deixis.Resolver()
    words = len(book.split())
    command = [sys.executable, "-m", "deixis", "resolve", path]
    taken = seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print("| Input | Result |\n|---|---|")
    print(f"| The book, by the command | {taken:.1f} s, {peak:.0f} MB |")

    tenth, stride = book[len(book) // 2 :][: len(book) // 10], 700 * len(book) // words
    texts = [book[start : start + stride] for start in range(0, len(book), 8 * stride)]
    resolver.resolve(texts[0])
    short = sum(len(text.split()) for text in texts) / seconds(lambda: list(resolver.pipe(texts)))
    small, whole = seconds(resolver.resolve, tenth), seconds(resolver.resolve, book)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"| Its text in pieces of 700 words | {short:,.0f} words/s |")
    print(f"| The book ({words:,} words) | {words / whole:,.0f} words/s, {peak:.0f} MB |")
    print(f"| The book over a tenth of it | {whole / small:.1f} times as long |")

    for name, make in AWKWARD.items():
        small, large = (seconds(resolver.resolve, make(book, size)) for size in (10_000, 100_000))
        print(f"| {name}, 10,000 and 100,000 words | {small:.1f} s and {large:.1f} s |")

    # The same sentences are timed early and late, so that only the history differs.
    sentences = [book[s.start : s.end] + " " for s in split_sentences(book[: len(book) // 20])]
    sentences = [s for s in sentences if len(s) < 200][-200:]
    stream, rest = resolver.stream(), cycle(book.split(". "))
    for count in (100, 9_700):
        for _ in range(count):
            stream.feed(" ".join(next(rest).split()[:20]) + ". ")
        typical = median(seconds(stream.feed, sentence) for sentence in sentences)
        label = "100th" if count == 100 else "10,000th"
        print(f"| A stream's {label} sentence, median of 200 | {typical * 1000:.1f} ms |")


if __name__ == "__main__":
    main(sys.argv[1])
