"""Whether the characters of a whole novel stay whole, and apart."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from deixis.benchmarks.prediction import Predictor
from deixis.core import Document
from deixis.formats.files import read_text

_BOOK = "litbank/original/766_david_copperfield.txt"
# The usual name of each main character.
_NAMES = (
    "Mr. Micawber, Dora, Traddles, Peggotty, Agnes, Steerforth, Mr. Peggotty, Mrs. Micawber, "
    "Copperfield, Uriah, Mr. Dick, Em’ly, Miss Murdstone, Mr. Wickfield, Ham, Mr. Murdstone, "
    "Miss Betsey"
)


def evaluate_books(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """The share of the mentions by each name that fall in its largest chain."""
    (book,) = predictor.from_text([Document(read_text(data / _BOOK))])
    found: dict[str, Counter[int]] = {name: Counter() for name in _NAMES.split(", ")}
    for mention in book.mentions:
        words = re.sub(r"’s\Z", "", " ".join(mention.text.split()))
        if words in found:
            found[words][mention.entity.id] += 1
    largest = {name: chains.most_common(1)[0] for name, chains in found.items() if chains}
    shares = {
        name: 100 * largest[name][1] / chains.total() if chains else 0.0
        for name, chains in found.items()
    }
    return {
        "score": min(shares.values()),
        "metric": "least share in one chain",
        "shared_chains": len(largest) - len({entity for entity, _ in largest.values()}),
        "characters": {"mentions": {n: c.total() for n, c in found.items()}, "share": shares},
        "signature": "David Copperfield, one call, mentions that are just the name",
    }
