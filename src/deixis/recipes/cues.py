"""What the words around a phrase say about it."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from deixis.recipes.graph import Action, Phrase
from deixis.recipes.lexicon import (
    DETERMINERS,
    FRACTIONS,
    FUNCTION_WORDS,
    LEFT_OVER,
    NOUNS,
)
from deixis.recipes.words import Words


class Role(IntEnum):
    """How a phrase hangs in its clause."""

    OBJECT, WITH, IN, GOAL, FROM, OTHER, UNTIL, WHEN = range(8)


ROLES = {
    word: role
    for role, words in {
        Role.WITH: "with using",
        Role.IN: "in inside",
        Role.GOAL: "to into onto over on across atop among between through",
        Role.FROM: "from off",
        Role.OTHER: "for except like as than at under without by",
        Role.UNTIL: "until till til so",
        Role.WHEN: "when once while if after before because",
    }.items()
    for word in words.split()
}
JOINS = frozenset([",", "and", "or", "&", "/", "then", "plus"])
_ANOTHER = frozenset(["another", "separate", "more", "additional", "extra", "clean", "second"])
_FINITE = frozenset(["is", "are", "has", "have", "'s", "should", "will", "can", "be", "'re"])
_SHARES = frozenset(["half", "some", "rest", "remainder", "wet", "dry"])
_REACH = 8


class Cues(NamedTuple):
    """`lemmas` are the phrase's content words, and `states` the verbs of its participles."""

    head: str
    lemmas: tuple[str, ...]
    states: tuple[str, ...]
    role: Role
    is_conjunct: bool
    is_definite: bool
    is_counted: bool
    is_left_over: bool
    is_portion: bool
    is_another: bool
    is_plural: bool
    is_subject: bool
    has_of: bool

    @property
    def is_pronoun(self) -> bool:
        return self.head in NOUNS["pronoun"]

    @property
    def needs_antecedent(self) -> bool:
        """A pronoun cannot bring in a new food, and nor can "half" or "the rest"."""
        return self.is_pronoun or (
            self.head in _SHARES and len(self.lemmas) < 2 and not self.has_of
        )


def read_cues(words: Words, phrases: Sequence[Phrase], actions: Iterable[Action]) -> None:
    """Give each phrase its cues."""
    verbs = {i for action in actions for i in range(action.first, action.stop)}
    ends = {phrase.stop - 1: phrase for phrase in phrases}
    for phrase in phrases:
        role, lead, is_conjunct = Role.OBJECT, [], False
        for i in words.before(phrase.first, _REACH):
            word = words.lower[i]
            if i in ends and ends[i].first < phrase.first:
                role = ends[i].cues.role if is_conjunct or "of" in lead else role
                break
            if i in verbs or (is_conjunct and word not in JOINS) or word in (";", ":"):
                is_conjunct = False
                break
            if word in ROLES:
                # In "stir in the flour", the flour is the object.
                role = Role.OBJECT if i - 1 in verbs and word == "in" else ROLES[word]
                break
            is_conjunct = word in JOINS
            lead.append(word)
        inside = range(phrase.first, phrase.stop)
        near = {*lead, *(words.lower[i] for i in inside)}
        following = [(words.lower[i], words.tags[i]) for i in words.after(phrase.stop - 1, 2)]
        word, tag = following[0] if following else ("", "")
        has_number = any(w[:1].isnumeric() for w in lead)
        is_measured = any(w.rstrip("s") in NOUNS["measure"] for w in lead)
        is_part = is_measured or has_number
        phrase.cues = Cues(
            head=words.nouns[phrase.stop - 1],
            lemmas=tuple(words.nouns[i] for i in inside if words.lower[i] not in FUNCTION_WORDS),
            states=tuple(words.verbs[i] for i in inside[:-1] if words.lower[i].endswith("ed")),
            role=role,
            is_conjunct=is_conjunct,
            is_definite=not DETERMINERS.isdisjoint(near),
            is_counted=is_part or "a" in near or "an" in near,
            is_left_over=not LEFT_OVER.isdisjoint(near) or "other" in near or "remainder" in near,
            is_portion=not FRACTIONS.isdisjoint(near)
            or (is_part and "of" in lead and "the" in near),
            is_another=not _ANOTHER.isdisjoint(near),
            is_plural=words.lower[phrase.stop - 1] != words.nouns[phrase.stop - 1],
            is_subject=word in _FINITE or tag == "VBZ",
            has_of=word == "of",
        )
