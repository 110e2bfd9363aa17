"""The closed word classes of English."""

from typing import Literal, NamedTuple


class Pronoun(NamedTuple):
    """The grammar of a personal pronoun. `family` is its subject form, "she" for "herself"."""

    family: str
    role: Literal["plain", "possessive", "reflexive"]


_FORMS = {
    "i": ("i me", "my mine", "myself"),
    "we": ("we us", "our ours", "ourselves"),
    "you": ("you u ya thou thee ye", "your yours ur thy thine", "yourself yourselves thyself"),
    "he": ("he him", "his", "himself"),
    "she": ("she her", "hers", "herself"),
    "it": ("it", "its", "itself"),
    "they": ("they them", "their theirs", "themselves themself"),
}
_ROLES: tuple[Literal["plain", "possessive", "reflexive"], ...] = (
    "plain",
    "possessive",
    "reflexive",
)

# "her" is listed as plain; only its part of speech says when it is possessive.
PRONOUNS = {
    form: Pronoun(family, role)
    for family, by_role in _FORMS.items()
    for role, forms in zip(_ROLES, by_role, strict=True)
    for form in forms.split()
}
FAMILIES = tuple(_FORMS)
THIRD_PERSON = frozenset({"he", "she", "it", "they"})
WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())  # noqa: SIM905
DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})

_FUNCTION_WORDS = """
    a an the some any each every no another all both 's of in on at to for from by with as and or
    but who whom whose which where when is are was were be been has have had
"""
FUNCTION_WORDS = frozenset({*_FUNCTION_WORDS.split(), *PRONOUNS, *DEMONSTRATIVES})

_SPEECH_VERBS = """
    said says say saying asked asks asking answered answers replied replies cried cries exclaimed
    returned continued added adds adding observed remarked repeated whispered whispers muttered
    murmured shouted shouts called screamed yelled demanded inquired enquired retorted rejoined
    responded resumed pursued began interrupted interposed suggested declared explained explains
    insisted urged protested pleaded admitted agreed announced sighed laughed sobbed snapped
    growled groaned gasped stammered thought quoth told tells wrote writes stated recalled noted
"""
SPEECH_VERBS = frozenset(_SPEECH_VERBS.split())


def is_third_person(word: str) -> bool:
    """Whether a lower-case word is a third-person pronoun other than a reflexive."""
    pronoun = PRONOUNS.get(word)
    return bool(pronoun and pronoun.family in THIRD_PERSON and pronoun.role != "reflexive")
