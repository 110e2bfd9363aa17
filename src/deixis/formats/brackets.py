"""Writes mentions as the brackets that CoNLL-2012 and CorefUD share."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Bracket(NamedTuple):
    """A pair of brackets from token `first` to token `last`: `(key` + `details` and `key)`."""

    first: int
    last: int
    key: str
    details: str = ""


class Nesting:
    """Tells which brackets can be paired again: a closing one takes the latest with its key."""

    def __init__(self) -> None:
        self._accepted: defaultdict[str, list[Bracket]] = defaultdict(list)

    def accept(self, brackets: list[Bracket]) -> bool:
        """Take one mention's brackets unless they cross others. Mentions come in text order."""
        for new in brackets:
            earlier = self._accepted[new.key]
            earlier[:] = [old for old in earlier if old.last > brackets[0].first]
            if any(_cross(old, new) or _cross(new, old) for old in earlier):
                return False
        for new in brackets:
            self._accepted[new.key].append(new)
        return True


def _cross(left: Bracket, right: Bracket) -> bool:
    return left.first < right.first < left.last < right.last


def cells(brackets: Iterable[Bracket]) -> dict[int, list[str]]:
    """The brackets on each token that has any, in the order in which they are written."""
    opening: defaultdict[int, list[str]] = defaultdict(list)
    single: defaultdict[int, list[str]] = defaultdict(list)
    closing: defaultdict[int, list[str]] = defaultdict(list)
    for first, last, key, details in sorted(brackets, key=lambda b: (b.first, -b.last)):
        if first == last:
            single[first].append(f"({key}{details})")
        else:
            opening[first].append(f"({key}{details}")
            closing[last].insert(0, f"{key})")
    return {
        # "(1" before "2)" would read as "(12)", and "(1" before "1)" as a mention of one token.
        index: closing[index] + opening[index] + single[index]
        if opening[index]
        else single[index] + closing[index]
        for index in {*opening, *single, *closing}
    }
