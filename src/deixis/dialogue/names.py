"""Compares the names that people go by."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from deixis.dialogue.words import FORMAL_TITLES, PLACEHOLDERS, TITLES, gender_of
from deixis.text.names import variants

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_ACCENT = re.compile("[\u0300-\u036f]")
_DIMINUTIVE = re.compile(r"(?<=\w{3})(?:sie|ie|y|s)$")
_SILENT = re.compile(r"(?<=.)[aeiouy]|(.)\1")
_SHORTEST = 3


class Match(IntEnum):
    """How closely a name that was said fits one that is known."""

    NONE = 0
    FAMILY = 1
    NICKNAME = 2  # "Bob" for "Robert"
    CLIPPED = 3  # "Rach" or "Pheebs"
    GIVEN = 4
    SAME = 5


class Name(NamedTuple):
    """A name without case or accents. `whole` has its title, and `words` does not."""

    whole: str
    title: str
    words: tuple[str, ...]

    @property
    def gender(self) -> int:
        return gender_of(self.title)

    @property
    def given(self) -> str | None:
        """The first name; "Dr. Patel" has none."""
        return None if self.title in FORMAL_TITLES and len(self.words) == 1 else self.words[0]

    @property
    def ends(self) -> list[str]:
        """The first and the last word, by which it is looked up."""
        return list(dict.fromkeys((self.words[0], self.words[-1])))

    @property
    def is_placeholder(self) -> bool:
        """Whether it is a label such as "user", "Speaker 2" or "B"."""
        return self.words[0] in PLACEHOLDERS or len(self.whole.rstrip("0123456789")) < 2


@lru_cache(8192)
def parse_name(text: str) -> Name:
    """Read a name as it was typed."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("’", "'"))).casefold()
    words = tuple(_WORD.findall(plain)) or (plain,)
    has_title = len(words) > 1 and words[0] in TITLES
    return Name(" ".join(words), words[0] if has_title else "", words[has_title:])


def best_match(said: Name, known: Sequence[Name]) -> Match:
    """How well a name fits someone. "Tom Baker" is not the "Tom" who is also "Tom Jones"."""
    best = max((_match(said, name) for name in known), default=Match.NONE)
    if Match.NONE < best < Match.SAME and len(said.words) > 1:
        surnames = {_single(name.words[-1]) for name in known if len(name.words) > 1}
        if surnames and _single(said.words[-1]) not in surnames:
            return Match.NONE
    return best


@lru_cache(65536)
def _match(said: Name, known: Name) -> Match:
    if said.whole == known.whole:
        return Match.SAME
    if said.gender * known.gender < 0:
        return Match.NONE
    mine, theirs = said.given, known.given
    if mine and mine == theirs:
        return Match.GIVEN
    shared = min(len(said.words), len(known.words))
    if said.words[-shared:] == known.words[-shared:]:
        return Match.FAMILY
    if not (mine and theirs):
        return Match.NONE
    # "Paul" is not short for "Paula".
    is_clipped = len(mine) >= _SHORTEST and theirs.startswith(mine) and len(theirs) > len(mine) + 1
    pet = stem(mine)
    is_pet = pet != mine and (theirs.startswith(pet) or sound(pet) == sound(theirs) != "")
    if is_clipped or is_pet or stem(theirs) == mine:
        return Match.CLIPPED
    return Match.NICKNAME if theirs in variants(mine) else Match.NONE


def stem(word: str) -> str:
    """A name less the ending that makes it a pet name."""
    return _DIMINUTIVE.sub("", word)


def sound(word: str) -> str:
    """A name's consonants, alike for "Phoebe" and "Pheeb"; empty if there are too few to tell."""
    consonants = _SILENT.sub(lambda match: match[1] or "", word)
    return consonants if len(consonants) >= _SHORTEST else ""


def _single(word: str) -> str:
    """Doubled letters are the commonest slip in a surname."""
    return "".join(letter for letter, _ in groupby(word))
