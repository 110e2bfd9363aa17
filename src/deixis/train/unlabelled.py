"""Unlabelled text of many kinds, from NLTK's corpora and the data folder, for distillation."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from deixis.core import Document
from deixis.formats import read
from deixis.formats.files import read_text
from deixis.runtime.manifest import Source
from deixis.text.segmentation import join_tokens

_WORDS_PER_TEXT = 700
# Not Emma or Alice in Wonderland, which LitBank's development split and FantasyCoref hold.
_NOVELS = (
    "austen-persuasion",
    "austen-sense",
    "burgess-busterbrown",
    "chesterton-ball",
    "chesterton-brown",
    "chesterton-thursday",
    "edgeworth-parents",
)

FICTION = Source("Seven Project Gutenberg books (NLTK), model-labelled", "Public domain")


def unlabelled_texts(data: Path, nltk_data: Path) -> dict[Source, list[Document]]:
    """A fixed sample of each corpus. `nltk_data` is the folder that holds `corpora`."""
    corpora = nltk_data / "corpora"
    novels = (corpora / f"gutenberg/{name}.txt" for name in _NOVELS)
    news = (corpora / f"abc/{name}.txt" for name in ("rural", "science"))
    speeches = sorted(corpora.glob("state_union/*.txt"))
    return {
        FICTION: _sample((text for path in novels for text in _excerpts(path)), 200_000),
        Source("ABC news 2006 (NLTK), model-labelled", "Unstated"): _sample(
            (text for path in news for text in _blocks(path)), 300_000
        ),
        Source("MASC text (Ide; NLTK), model-labelled", "Research and commercial use"): _sample(
            _masc(corpora / "masc_tagged"), 350_000
        ),
        Source("State of the Union addresses (NLTK), model-labelled", "Public domain"): _sample(
            (text for path in speeches for text in _excerpts(path)), 40_000
        ),
        Source("Overheard in New York (NLTK), model-labelled", "Unstated"): _sample(
            _blocks(corpora / "webtext/overheard.txt"), 50_000
        ),
        Source("Public Domain Recipes, model-labelled", "Public domain"): _sample(
            read(data / "recipes-raw/markdown", "text"), 25_000
        ),
        Source("Tell-me-more, train (Ilinykh et al. 2019), model-labelled", "Unstated"): _sample(
            _descriptions(data / "tell_me_more"), 25_000
        ),
    }


def _sample(documents: Iterable[Document], words: int) -> list[Document]:
    shuffled = list(documents)
    Random(0).shuffle(shuffled)
    taken = []
    while shuffled and words > 0:
        taken.append(shuffled.pop())
        words -= len(taken[-1].text.split())
    return taken


def _runs(parts: Iterable[str]) -> Iterator[list[str]]:
    run: list[str] = []
    words = 0
    for part in parts:
        run.append(part)
        words += len(part.split())
        if words >= _WORDS_PER_TEXT:
            yield run
            run, words = [], 0
    if words:
        yield run


def _excerpts(path: Path) -> Iterator[Document]:
    """Stretches of a long text that end with a line that ends a sentence."""
    parts = re.split(r"(?<=[.?!\"]\n)", "\n".join(read_text(path).splitlines()))
    return (Document("".join(run)) for run in _runs(parts))


def _blocks(path: Path) -> Iterator[Document]:
    """The texts of a file that has a paragraph on each line and a blank line between texts."""
    blocks = re.split(r"\n\s*\n", read_text(path))
    return (Document("\n\n".join(block.splitlines())) for block in blocks if block.strip())


def _masc(folder: Path) -> Iterator[Document]:
    for line in read_text(folder / "categories.txt").splitlines():
        name, genre = line.rsplit(maxsplit=1)
        if genre not in ("spam", "twitter") and (folder / name).exists():
            for run in _runs(read_text(folder / name).splitlines()):
                yield join_tokens([[word.rpartition("_")[0] for word in s.split()] for s in run])


def _descriptions(folder: Path) -> Iterator[Document]:
    splits = json.loads(read_text(folder / "splits.json"))
    with (folder / "sequences.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if splits.get(row["image_id"]) == "train":
                yield Document(" ".join(row[f"d{number}"] for number in range(1, 6)))
