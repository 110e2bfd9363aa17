"""The English words for people: their roles, titles and genders."""

from functools import lru_cache
from typing import NamedTuple

from deixis.text import names

MALE, FEMALE = -1, 1
SIGNS = {"he": MALE, "she": FEMALE}

# Each kind of tie: its neutral, female and male roles, and the tie that it implies in return.
_TIES = {
    "parent": (
        "parent",
        "mother mom mum mommy mummy mama momma ma",
        "father dad daddy papa pa",
        "child",
    ),
    "child": ("child kid baby", "daughter", "son", "parent"),
    "sibling": ("sibling", "sister sis", "brother bro", "sibling"),
    "spouse": ("spouse", "wife", "husband hubby", "spouse"),
    "partner": ("partner", "girlfriend gf", "boyfriend bf", "partner"),
    "betrothed": ("betrothed", "fiancee fiancée", "fiance fiancé", "betrothed"),
    "grandparent": (
        "grandparent",
        "grandmother grandma granny gran nana",
        "grandfather grandpa granddad grandad",
        "grandchild",
    ),
    "grandchild": ("grandchild grandkid", "granddaughter", "grandson", "grandparent"),
    "pibling": ("pibling", "aunt auntie aunty", "uncle", "nibling"),
    "nibling": ("nibling", "niece", "nephew", "pibling"),
    "cousin": ("cousin", "", "", "cousin"),
    "parent-in-law": ("parent-in-law", "mother-in-law", "father-in-law", "child-in-law"),
    "child-in-law": ("child-in-law", "daughter-in-law", "son-in-law", "parent-in-law"),
    "sibling-in-law": ("sibling-in-law", "sister-in-law", "brother-in-law", "sibling-in-law"),
    "stepparent": ("stepparent", "stepmother stepmom stepmum", "stepfather stepdad", "stepchild"),
    "stepchild": ("stepchild stepkid", "stepdaughter", "stepson", "stepparent"),
    "stepsibling": ("stepsibling", "stepsister", "stepbrother", "stepsibling"),
    "godparent": ("godparent", "godmother", "godfather", "godchild"),
    "godchild": ("godchild", "goddaughter", "godson", "godparent"),
    "friend": ("friend buddy pal mate bestie", "", "", "friend"),
    "roommate": ("roommate flatmate housemate roomie", "", "", "roommate"),
    "colleague": ("colleague coworker co-worker workmate", "", "", "colleague"),
    "neighbour": ("neighbour neighbor", "", "", "neighbour"),
    "boss": ("boss manager supervisor", "", "", "employee"),
    "employee": ("employee", "", "", "boss"),
}


class Role(NamedTuple):
    """What one person is to another. `name` is the same for "mom" and "mother"."""

    name: str
    tie: str
    gender: int


ROLES = {
    word: Role(words.split()[0], tie, gender)
    for tie, roles in _TIES.items()
    for words, gender in zip(roles, (0, FEMALE, MALE), strict=False)
    for word in words.split()
}
INVERSE = {tie: roles[-1] for tie, roles in _TIES.items()}
# People have many of these, so the one that is remembered need not be the one that is meant.
OPEN_TIES = frozenset({"friend", "colleague", "neighbour", "employee"})
# An "old" one of these is a former one.
PASSING_TIES = frozenset({"boss", "colleague", "roommate"})
HOUSEHOLD = frozenset({"parent", "child", "sibling", "spouse"})
_BY_MARRIAGE = {tie for tie in _TIES if tie.endswith("-in-law") or tie.startswith("step")}
FAMILY = HOUSEHOLD | _BY_MARRIAGE | {"grandparent", "grandchild", "pibling", "nibling", "cousin"}
GREAT_TIES = frozenset({"grandparent", "grandchild", "pibling", "nibling"})
COUPLES = frozenset({"spouse", "partner", "betrothed"})
# These stand alone, as names do, for the speaker's own: "Mom called".
ELDERS = frozenset({"parent", "grandparent"})
# What these mean after "my" or "Ana's".
KIN_IDIOMS = {
    **dict.fromkeys(("little boy", "baby boy"), "son"),
    **dict.fromkeys(("little girl", "baby girl"), "daughter"),
    "old man": "father",
    "folks": "parents",
    "kids": "children",
}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GENDERS = {
    **dict.fromkeys(
        _set("woman girl lady gal madam ma'am miss mrs ms queen princess waitress actress bride"),
        FEMALE,
    ),
    **dict.fromkeys(
        _set("man boy guy gentleman fellow dude sir mister mr king prince waiter groom"), MALE
    ),
    **{word: role.gender for word, role in ROLES.items()},
}
# These go with a first name: "Aunt Iris".
KIN_TITLES = {w: role.gender for w, role in ROLES.items() if role.tie in ("pibling", "grandparent")}
# In talk, "brother" before a name is a relation. Each title is listed with its gender.
TITLES = {t: SIGNS.get(g, 0) for t, g in names.TITLES.items() if t not in ROLES} | KIN_TITLES
# These can only be said to someone, with or without a comma.
ENDEARMENTS = _set("honey hon sweetie sweetheart darling kiddo sir ma'am")
# These fit nearly anyone.
VAGUE_NOUNS = _set("guy man woman girl lady boy person one someone somebody friend")
ADDRESS_TERMS = (
    ENDEARMENTS
    | _set("dear love babe baby man dude buddy pal mate madam miss mister lady doctor doc boss")
    | _set("kid son bro sis girl")
    | {word for word, role in ROLES.items() if role.tie in ELDERS}
)
PAUSES = frozenset({"", ",", ".", "!", "?", "?!", "...", "…", "-", "--", "—", ":", ";"})
GREETINGS = _set("hey hi hello thanks bye goodbye dear sorry morning night oh ok okay yes no @")
CROWDS = _set("guys all both two three lot folks people everyone everybody")
# Labels that tell speakers apart without naming them.
PLACEHOLDERS = _set(
    "user human assistant bot ai agent model system customer client caller speaker interviewer "
    "interviewee participant host guest unknown me"
)

# Two things differ if words from different groups of one row describe them.
_CONTRASTS = (
    "older elder oldest eldest big|younger youngest little baby|middle|twin",
    "old|new",
    "big large|small little",
    "first|second|third|last",
    "left|right",
    "front|back",
    "red|blue|green|yellow|black|white|brown|grey gray|orange|pink|purple|silver",
)
_SIDES = [
    {word: side for side, words in enumerate(row.split("|")) for word in words.split()}
    for row in _CONTRASTS
]


def gender_of(noun: str) -> int:
    """`FEMALE`, `MALE` or zero, for a lower-case noun such as "ex-wife" or "stepson"."""
    return next(filter(None, map(_GENDERS.get, noun.split("-"))), 0)


def tie_of(noun: str | None) -> str | None:
    """The kind of tie that a noun names: "parent" for "mom"."""
    return ROLES[noun].tie if noun in ROLES else None


def is_chorus(label: str) -> bool:
    """Whether a speaker's label stands for several people, as "All" and "Ana and Ben" do."""
    words = label.lower().split()
    return " ".join(words) in CROWDS or "and" in words or "&" in label


def canonical(noun: str) -> str:
    """One word for all the ways to name a role."""
    if noun.startswith("ex-"):
        return f"ex-{canonical(noun.removeprefix('ex-'))}"
    return ROLES[noun].name if noun in ROLES else noun


@lru_cache(1024)
def compatible_roles(noun: str) -> tuple[str, ...]:
    """The roles under which someone called this may be known: a "kid" as a son or a daughter."""
    if noun == "ex":
        return (noun, *dict.fromkeys(f"ex-{r.name}" for r in ROLES.values() if r.tie in COUPLES))
    if noun.startswith("ex-") and tie_of(former := noun.removeprefix("ex-")) in COUPLES:
        return (*(f"ex-{role}" for role in compatible_roles(former)), "ex")
    if not (role := ROLES.get(noun)):
        return (canonical(noun),)
    tied = (r for r in ROLES.values() if r.tie == role.tie and r.gender * role.gender >= 0)
    return tuple(dict.fromkeys([role.name, *(r.name for r in tied)]))


def contrast(these: frozenset[str], those: set[str]) -> bool:
    """Whether two sets of modifiers cannot describe one thing, as "older" and "little"."""
    for sides in _SIDES:
        one, other = ({sides[word] for word in words if word in sides} for words in (these, those))
        if one and other and not one & other:
            return True
    return False
