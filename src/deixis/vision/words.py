"""The English of picture descriptions: counts, and words for position and size."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deixis.text.lemmas import lemma


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NUMBERS = {
    word: number
    for number, words in enumerate(
        ("one", "two both", "three", "four", "five", "six", "seven", "eight", "nine"), 1
    )
    for word in (*words.split(), str(number))
}
# Before "of", these give way to the noun that follows: "a group of people" is about people.
QUANTITIES = _set(
    "group groups bunch crowd couple pair set pile stack row line lot lots number herd flock pack"
    " team trio variety assortment collection piece pieces slice sort kind type types kinds series"
)
# These stand in for an earlier noun: "three machines, plus one on top".
STAND_INS = _set("one ones other others another some several many both")
INDEFINITES = _set("a an another some several many other others more")
CONTRASTS = _set("another other others second third different")
COLOURS = _set(
    "black white red green blue yellow brown orange pink purple gray grey tan gold silver"
)
BODY_PARTS = _set("hand arm leg foot eye ear knee shoulder paw wrist elbow wing")
_PAIRS = _set("glasses sunglasses goggles shorts pants trunks tights overalls scissors woods")

_PLACES = {
    **dict.fromkeys(("left", "leftmost"), (-1, 0, 0)),
    **dict.fromkeys(("right", "rightmost"), (1, 0, 0)),
    **dict.fromkeys(("top", "upper", "topmost", "uppermost", "highest", "higher"), (0, -1, 0)),
    **dict.fromkeys(("bottom", "lower", "lowest"), (0, 1, 0)),
    **dict.fromkeys(("middle", "center", "centre", "central"), (0, 0, 1)),
}
PLACES = frozenset(_PLACES)
_SIZES = {
    **dict.fromkeys(_set("big bigger biggest large larger largest huge taller tallest"), 1),
    **dict.fromkeys(_set("small smaller smallest tiny shorter shortest"), -1),
}
_PLACE = f"(?:{'|'.join(_PLACES)})"
_NO_PLACE = re.compile(r"middle[ -]+(?:age|east|school)|(?:left|right)[ -]+handed")
# "(stacked) on top", "(is) in the far left", "to the left (of it)", but not "on top of a hill".
_PLACE_AFTER = re.compile(
    rf"(?:\w+(?:ed|ing) |is |are )?(?:on|in|at|to) (?:the )?(?:far |very )?"
    rf"((?:{_PLACE} (?:- )?)*(?:left |right |{_PLACE} (?!of )))"
)


class Cue(NamedTuple):
    """What words say of a thing beside its like: -1 is left, top or small, and 1 the opposite."""

    across: int = 0
    down: int = 0
    middle: int = 0
    size: int = 0


def read_cue(before: Sequence[str], after: Sequence[str]) -> Cue:
    """The cue in the lower-case words before a noun and after it."""
    placed = _PLACE_AFTER.match(" ".join(after) + " ")
    modifiers = _NO_PLACE.sub("", " ".join(before)).replace("-", " ")
    words = {*modifiers.split(), *(placed[1].split() if placed else ())}
    places = [_PLACES[word] for word in words & PLACES] or [(0, 0, 0)]
    across, down, middle = (sum(values) for values in zip(*places, strict=True))
    return Cue(across, down, middle, sum(_SIZES.get(word, 0) for word in words))


def noun_lemma(word: str, tag: str) -> str:
    """The lemma of a lower-case noun. That of "people" is "person", and "shorts" is its own."""
    return "person" if word == "people" else word if word in _PAIRS else lemma(word, tag)
