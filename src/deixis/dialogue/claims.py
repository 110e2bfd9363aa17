"""Finds the relations that a turn states with a verb or a plural, and not as "her sister"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from deixis.dialogue.phrases import Words
from deixis.dialogue.referent import Claim, Reference
from deixis.dialogue.words import INVERSE, ROLES, tie_of

_AM = r"(?:am|'m|is|'s|are|'re)(?: (?:still|now|also|actually|happily|both))?"
_BEEN = r"(?:has|have|'s|'ve) been"
_GOT = r"(?:just |finally |recently )?got"
# The words that say of two people that each has a role for the other.
_MUTUAL = {
    role: re.compile(words)
    for role, words in {
        "spouse": rf"(?:{_AM}|{_BEEN}|{_GOT}) married(?: to)?|(?:just )?married",
        "ex-spouse": rf"(?:was|used to be) married to|(?:{_GOT} )?divorced(?: from)?",
        "betrothed": rf"(?:{_AM}|{_BEEN}|{_GOT}) engaged(?: to)?",
        "partner": rf"(?:{_AM}|{_BEEN}|started) (?:dating|going out with)",
        "ex-partner": r"(?:just )?(?:broke|split) up(?: with)?",
        "friend": rf"(?:{_AM}|{_BEEN}) (?:good |best |close )?friends(?: with)?",
    }.items()
}
_HAVING = re.compile(r"(?:just |also )?(?:has|have|(?:'s |'ve )?got|owns?|bought|adopted)")
_ARE = re.compile(_AM)
_LISTED = re.compile(rf"[,:(—–-]?|(?:{_AM} )?(?:called|named)|{_AM}")
_CLAUSE_ENDS = ("", ".", ",", "RB", "CC")
_DATES = ("in", "last", "today", "yesterday")
_LONGEST_GAP = 5


def find_claims(phrases: Sequence[Reference], words: Words) -> None:
    """Give owners and claims to some of a turn's phrases, which are in order, or to their parts."""
    holder = None
    for earlier, later in pairwise(phrases):
        is_near = later.first - earlier.last <= _LONGEST_GAP
        if not (is_near and _is_claimed(later)):
            holder = None
            continue
        gap = words.between(earlier.last, later.first)
        # What is had goes on through a list: "a sister called Jo and a brother".
        goes_on = later.same_as or gap in ("and", ", and")
        holder = earlier if _HAVING.fullmatch(gap) else holder if goes_on else None
        if holder:
            _own(holder, later, words)
        elif later.parts and _LISTED.fullmatch(gap):
            _share(earlier, later)
        elif earlier.parts and _ARE.fullmatch(gap):
            _share(later, earlier)
            role = _singular(later)
            if later.plural and not later.owner and (tie := tie_of(role)) and INVERSE[tie] == tie:
                _pair(earlier.parts, role)
        elif role := _mutual_role(gap):
            _pair((earlier, later), role)
    for group in phrases:
        # "My sisters Mia and Jo are married", but not to each other.
        if group.parts and _is_claimed(group) and not group.parts[0].claim:
            _pair_by_verb(group, words)


def _is_claimed(reference: Reference) -> bool:
    return all(part.is_claimed for part in reference.parts or [reference])


def _singular(relatives: Reference) -> str:
    """Enough for roles, and the table of lemmas is slow to load."""
    return (relatives.noun or "").removesuffix("s").replace("children", "child")


def _mutual_role(verb: str) -> str:
    return next((role for role, words in _MUTUAL.items() if words.fullmatch(verb)), "")


def _own(holder: Reference, had: Reference, words: Words) -> None:
    """As in "I have a sister", "a sister and a brother" or "two sisters"."""
    for one in had.parts or [had]:
        is_counted = one.determiner == "none" and one.is_being and words.tags[one.first] == "CD"
        is_subject = one is not had or words.lower[had.first - 1] == "and"
        is_subject &= one.grammar == "subject" and words.tags[one.last + 1] != "VBN"
        if (one.determiner == "indefinite" or is_counted) and not (one.owner or is_subject):
            one.owner = holder


def _share(plural: Reference, group: Reference) -> None:
    """As in "my sisters Mia and Jo"."""
    role = _singular(plural)
    if plural.owner and plural.plural and role in ROLES and all(part.name for part in group.parts):
        for part in group.parts:
            part.claim = Claim(plural.owner, role)


def _pair_by_verb(group: Reference, words: Words) -> None:
    """As in "Tom and I are married", but not if they are "married to" others."""
    for end in range(group.last + 2, group.last + _LONGEST_GAP):
        if words.tags[end] in _CLAUSE_ENDS or words.lower[end] in _DATES:
            _pair(group.parts, _mutual_role(words.between(group.last, end)))


def _pair(people: Sequence[Reference], role: str) -> None:
    """Two people who have the same role for each other."""
    if role and len(people) == 2 and all(one.is_being and not one.plural for one in people):
        owner, other = sorted(people, key=lambda one: one.kind != "pronoun")
        other.claim = Claim(owner, role)
