"""What a word looks like to a model: its pieces, and the facts that the features compare."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from tokenizers import Tokenizer

from deixis.text.english import DEMONSTRATIVES, FAMILIES, FUNCTION_WORDS, PRONOUNS
from deixis.text.words import plain_form

_MOST_PIECES = 8
_CACHED_WORDS = 200_000
_ATTACHED = frozenset({*".,;:!?)]%", "'s", "'d", "'m", "'re", "'ve", "'ll", "n't"})

_PRONOUN_CLASSES = {
    **{form: 1 + FAMILIES.index(pronoun.family) for form, pronoun in PRONOUNS.items()},
    **{form: 8 + form.endswith("se") for form in DEMONSTRATIVES},
}


class Word(NamedTuple):
    """A word's pieces, of which decoration has none, and its row in `Passage.words`."""

    pieces: tuple[int, ...]
    facts: tuple[int, ...]


CASE, HASH, STEM, CONTENT, PRONOUN = range(5)


def pronoun_class(word: str) -> int:
    """One number for all the forms of a lower-case pronoun; zero for any other word."""
    return _PRONOUN_CLASSES.get(word, 0)


FIRST_PERSON, SECOND_PERSON, HE, SHE = map(pronoun_class, ("i", "you", "he", "she"))


def word_hash(word: str) -> int:
    """A positive number for a word that is the same in every process."""
    return crc32(word.lower().encode(errors="replace")) + 1


class Lexicon:
    """Looks words up one at a time, so pieces can never fall out of step with offsets."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A user's "[SEP]" is text, not a control token.
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        self.opening, *_, self.closing = tokenizer.encode("a").ids
        self.look_up = lru_cache(_CACHED_WORDS)(self._look_up)

    def __reduce__(self) -> tuple[object, ...]:
        return Lexicon, (self._tokenizer,)

    def _look_up(self, typed: str) -> Word:
        word = plain_form(typed)[:100]
        lower = word.lower()
        spaced = word if lower in _ATTACHED else " " + word
        pieces = self._tokenizer.encode(spaced, add_special_tokens=False).ids if word else []
        case = 3 if lower == word.upper() else 0 if word == lower else 1 + word[1:].isupper()
        is_content = word[:1].isalnum() and lower not in FUNCTION_WORDS
        stem = word_hash(lower.removesuffix("s")[:5])
        content = word_hash(lower.removesuffix("s")) if is_content else 0
        facts = (case, word_hash(word), stem, content, pronoun_class(lower))
        return Word(tuple(pieces[:_MOST_PIECES]), facts)
