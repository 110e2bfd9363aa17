"""An article's words as weighted terms, taken from its raw text without the encoder."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex
from scipy.sparse import csr_array

from deixis.events.vocabulary import Vocabulary, root
from deixis.runtime.interface import Floats, Ints
from deixis.text.english import WEEKDAYS

COMMON, NAME, NUMBER, YEAR, WEEKDAY = range(5)

_WORD = regex.compile(r"[\p{L}\p{M}]{1,40}|[0-9]{1,20}")
_YEAR = regex.compile(r"(?:1[5-9]|20)\d\d")
_LEAST_WEIGHT = 0.1
# News puts what matters first: a word this far into an article counts half.
_HALF_WEIGHT_AT = 60
_MOST_TERMS = 400


class Terms(NamedTuple):
    """An article's weightiest roots, by their hashes, each with its weight and its kind."""

    hashes: Ints
    weights: Floats
    kinds: np.ndarray


def find_terms(text: str, vocabulary: Vocabulary) -> Terms:
    """Weigh roots by rarity, frequency and position. One never in lower case is a name."""
    facts = np.array([_facts(word, vocabulary) for word in _WORD.findall(text)]).reshape(-1, 3)
    position = np.arange(len(facts))
    kept = facts[:, 1] >= _LEAST_WEIGHT
    facts, position = facts[kept], position[kept]
    hashes, first, term = np.unique(facts[:, 0], return_index=True, return_inverse=True)
    counts = np.bincount(term, _HALF_WEIGHT_AT / (_HALF_WEIGHT_AT + position))
    kinds = facts[first, 2].astype(np.int8)
    np.minimum.at(kinds, term, facts[:, 2].astype(np.int8))
    weights = np.sqrt(counts) * facts[first, 1] * np.where(kinds == NAME, 2, 1)
    best = np.argsort(-weights, kind="stable")[:_MOST_TERMS]
    return Terms(hashes[best].astype(np.int64), weights[best].astype(np.float32), kinds[best])


def term_matrix(articles: Iterable[Terms]) -> tuple[csr_array, np.ndarray]:
    """A row of weights for each article, and the kind of each stored weight."""
    hashes, weights, kinds = zip(*articles, strict=True)
    distinct, columns = np.unique(np.concatenate(hashes), return_inverse=True)
    starts = np.cumsum([0, *map(len, hashes)])
    shape = (len(hashes), len(distinct) + 1)
    return csr_array((np.concatenate(weights), columns, starts), shape), np.concatenate(kinds)


@lru_cache(2**17)
def _facts(word: str, vocabulary: Vocabulary) -> tuple[int, float, int]:
    lower = word.lower()
    if word.isdecimal():
        kind = YEAR if _YEAR.fullmatch(word) else NUMBER
    else:
        kind = WEEKDAY if lower in WEEKDAYS else NAME if word[0].isupper() else COMMON
    return crc32(root(lower).encode()), vocabulary.weight(lower), kind
