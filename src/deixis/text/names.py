"""Personal names: their spelling, titles and short forms, and whether two can be one person's."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from nicknames import NickNamer

Gender = Literal["he", "she", ""]

_TITLES: dict[Gender, str] = {
    "he": "mr mister master sir lord monsieur herr signor señor king prince duke count uncle "
    "father brother squire",
    "she": "mrs missus mistress miss ms lady dame madam madame ma'am ma’am mme mademoiselle mlle "
    "frau fräulein signora señora queen princess duchess countess aunt mother sister widow",
    "": "mx dr doctor prof professor rev reverend bishop captain capt colonel col major general "
    "gen lieutenant lt sergeant sgt president senator sen governor gov judge inspector cousin",
}
TITLES = {title: gender for gender, titles in _TITLES.items() for title in titles.split()}
# These stand before a name as titles do, but also alone or after other words: "Texas Attorney".
OFFICES = frozenset(
    """pope minister chancellor premier secretary rep mayor justice attorney officer detective chief
    sheriff deputy coach ceo chairman chairwoman director executive ambassador commissioner
    spokesman spokeswoman actor actress singer""".split()  # noqa: SIM905
)
_EPITHETS = {"little", "old", "young", "poor", "dear", "honorable", "honourable"}
_MARRIED = {"mrs", "missus", "madame", "mme", "frau", "signora", "señora", "widow"}
_UNMARRIED = {"miss", "mademoiselle", "mlle", "fräulein"}
_GENERATIONS = {"jr", "sr", "junior", "senior", "ii", "iii", "iv"}
_MOST_WORDS = 6
_SHORTEST_FORM = 3
_ACCENT = re.compile("[\u0300-\u036f]")
_DIMINUTIVE = re.compile(r"(?<=\w{3})(?:sie|ie|y|s)$")
_SILENT = re.compile(r"(?<=.)[aeiouy]|(.)\1")


class Name(NamedTuple):
    """A name in lower case. "Dr. Edith Marlow" has the title "dr" and two words."""

    title: str
    words: tuple[str, ...]

    @property
    def gender(self) -> Gender:
        return TITLES.get(self.title, "")


class Fit(IntEnum):
    """How a name fits an earlier one, from worst to best."""

    NAMESAKE = 0  # "Mrs. Marlow" after "Mr. Marlow"
    UNRELATED = 1  # "Edith" after "Miss Marlow"
    FAMILY = 2  # "Hugh Marlow" after "Marlow", or "Marlow" after "Mrs. Marlow"
    POSSIBLE = 3  # "Edith Marlow" after "Edith" or "Miss Marlow"; also "Bob" after "Robert"
    SHORTER = 4  # "Edith" or "Miss Marlow" after "Edith Marlow"


def plain(text: str) -> str:
    """A spelling without case or accents, under which "ZOË" and "Zoe" are one."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("’", "'"))).casefold()


def after_titles(words: Sequence[str]) -> Sequence[str]:
    """The lower-case words that follow the last title or office."""
    titled = (index for index, word in enumerate(words, 1) if word in TITLES or word in OFFICES)
    return words[max(titled, default=0) :]


def parse_name(words: Sequence[str]) -> Name | None:
    """Read a run of proper nouns. A title or initials alone are no name."""
    parts = [part for word in words[-_MOST_WORDS:] if (part := word.lower().strip(".-"))]
    title = ""
    while parts and (parts[0] in TITLES or (parts[0] in _EPITHETS and len(parts) > 1)):
        # In "the Rev. Mr. Ellis", the title that tells the gender is kept.
        if (word := parts.pop(0)) in TITLES and not TITLES.get(title):
            title = word
    return Name(title, tuple(parts)) if any(len(part) > 1 for part in parts) else None


def fit(name: Name, earlier: Name) -> Fit:
    """Compare a name with one that an entity has."""
    new, old = name.words, earlier.words
    titles, generations = {name.title, earlier.title}, _GENERATIONS.intersection((*new, *old))
    if {name.gender, earlier.gender} == {"he", "she"}:
        return Fit.NAMESAKE
    if _is_within(new, old) or _is_within(old, new):
        if titles & _MARRIED and titles & _UNMARRIED:
            return Fit.NAMESAKE
        if generations and (new[-1] != old[-1]) and len(new) > 1:
            return Fit.FAMILY
        # A wife may bear all of her husband's name, and is seldom called by it without the title.
        if earlier.title in _MARRIED and not name.title:
            return Fit.FAMILY
        if len(new) > len(old):
            return Fit.FAMILY if new[0] != old[0] and not earlier.title else Fit.POSSIBLE
        return Fit.SHORTER
    is_shared = len(new) > 1 < len(old) and (new[0] == old[0] or new[-1] == old[-1])
    if is_shared and new[-1] != old[-1]:
        return Fit.NAMESAKE
    if (is_shared or 1 in (len(new), len(old))) and old[0] in variants(new[0]):
        return Fit.POSSIBLE
    return Fit.NAMESAKE if is_shared else Fit.UNRELATED


def is_clipped(said: str, name: str) -> bool:
    """Whether one first name is made from another, as "Rach" and "Pheebs" are."""
    # "Paul" is not short for "Paula".
    if len(said) >= _SHORTEST_FORM and name.startswith(said) and len(name) > len(said) + 1:
        return True
    pet = stem(said)
    is_pet = pet != said and (name.startswith(pet) or sound(pet) == sound(name) != "")
    return is_pet or stem(name) == said


def stem(word: str) -> str:
    """A name less the ending that makes it a pet name."""
    return _DIMINUTIVE.sub("", word)


def sound(word: str) -> str:
    """A name's consonants, alike for "Phoebe" and "Pheeb"; empty if there are too few to tell."""
    consonants = _SILENT.sub(lambda match: match[1] or "", word)
    return consonants if len(consonants) >= _SHORTEST_FORM else ""


@lru_cache(8192)
def variants(word: str) -> frozenset[str]:
    """The usual long and short forms of a first name."""
    return frozenset(_nicknames().canonicals_of(word) | _nicknames().nicknames_of(word))


@cache
def _nicknames() -> NickNamer:
    from nicknames import NickNamer

    return NickNamer()


def _is_within(short: Sequence[str], long: Sequence[str]) -> bool:
    """Whether one name is another with words left out or, before the same surname, cut short."""
    remaining = iter(long)
    if short[-1] == long[-1]:
        return all(any(_is_cut_from(word, other) for other in remaining) for word in short)
    return all(word in remaining for word in short)


def _is_cut_from(a: str, b: str) -> bool:
    """As "W.", "Will" and "Willy" are from "William"."""
    short, long = sorted((a, b), key=len)
    return long.startswith(short) or (short.endswith("y") and long.startswith(short[:-1] + "i"))
