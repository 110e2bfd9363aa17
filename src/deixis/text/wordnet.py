"""Princeton WordNet, through NLTK. It is loaded on first use, which takes a few seconds."""

from functools import cache, lru_cache
from itertools import product
from typing import Any

from deixis.core import MissingExtraError, ModelError


@cache
def wordnet() -> Any:
    """NLTK's reader, with `synsets`, `morphy` and the rest."""
    try:
        from nltk.corpus import wordnet as reader
    except ModuleNotFoundError as error:
        raise MissingExtraError("wordnet") from error
    try:
        reader.ensure_loaded()
    except LookupError as error:
        raise ModelError(
            "NLTK finds no WordNet that it will read; run: python -m nltk.downloader wordnet"
        ) from error
    return reader


@lru_cache(maxsize=2**16)
def wu_palmer(first: str, second: str, senses: int | None = 3) -> float:
    """The Wu-Palmer similarity, 0 to 1, of two words' closest senses as nouns or as verbs.

    Args:
        first: A lemma or an inflected word. One that WordNet lacks is similar only to itself.
        second: Another.
        senses: How many of each word's commonest senses to try in each class; None for all.
    """
    if first.lower() == second.lower():
        return 1.0
    similarities = [
        ours.wup_similarity(theirs) or 0.0
        for part in "nv"
        for ours, theirs in product(
            *(wordnet().synsets(word.replace(" ", "_"), part)[:senses] for word in (first, second))
        )
    ]
    return max(similarities, default=0.0)
