"""Reads what one mention says of its entity, from the tags around its head."""

import re
from bisect import bisect_right

from deixis.core import Document, Span
from deixis.dialogue.names import parse_name
from deixis.dialogue.referent import Determiner, Form, Reference
from deixis.dialogue.words import (
    CROWDS,
    ELDERS,
    GREAT_TIES,
    KIN_IDIOMS,
    KIN_TITLES,
    PASSING_TIES,
    ROLES,
    SIGNS,
    TITLES,
    canonical,
    gender_of,
    tie_of,
)
from deixis.text.english import PRONOUNS, WEEKDAYS

_FORMS: dict[str, Form] = {"i": "i", "you": "you", "we": "we", "he": "he", "she": "he"}
_DETERMINERS: dict[str, Determiner] = {
    **dict.fromkeys(("the", "this", "that", "these", "those"), "definite"),
    **dict.fromkeys(("a", "an", "some", "another"), "indefinite"),
}
_POSSESSIVES = frozenset({"my", "your", "ur", "his", "her", "its", "our", "their"})
_MODIFYING = ("JJ", "NN", "VBN", "CD", "HYPH")
_PREFIXES = ("step", "grand", "god")
_HYPHENATED = re.compile(rf"^({'|'.join(_PREFIXES)})-")
_LONGEST_PHRASE = 8


class Words:
    """A turn's tokens in lower case. Past either end there is an empty word with no tag."""

    def __init__(self, document: Document) -> None:
        self.text, self.tokens = document.text, document.tokens
        padding = [""] * _LONGEST_PHRASE
        typed = (self.text[token.start : token.end] for token in self.tokens)
        self.lower = [word.lower().replace("’", "'") for word in typed] + padding
        self.tags = [token.tag or "" for token in self.tokens] + padding
        self.starts = [token.start for token in self.tokens]

    def at(self, offset: int) -> int:
        """The token in which a character lies."""
        return max(0, bisect_right(self.starts, offset) - 1)

    def span(self, first: int, last: int) -> Span:
        return self.tokens[first].start, self.tokens[last].end

    def between(self, before: int, after: int) -> str:
        """The words that two tokens enclose."""
        return " ".join(self.lower[before + 1 : after])

    def typed(self, first: int, last: int) -> str:
        return " ".join(self.text[slice(*self.span(first, last))].split())


def describe(reference: Reference, words: Words) -> int | None:
    """Fill in a mention's form, name and noun. Return the last token of its possessor, if any."""
    word, tag = words.lower[reference.word], words.tags[reference.word]
    if words.lower[reference.first] in ("you", "y'all", "ya") and _is_crowd(reference, words):
        reference.form, reference.plural = "crowd", True
    elif word == "'s" or (word in PRONOUNS and reference.kind != "name"):
        _pronoun(reference, "us" if word == "'s" else word, words)
    elif _is_name(reference, words):
        return _name(reference, words)
    elif tag.startswith("NN") or word in ROLES or reference.given:
        return _noun(reference, reference.word, words)
    return None


def _is_crowd(reference: Reference, words: Words) -> bool:
    word, following = words.lower[reference.first : reference.first + 2]
    return word == "y'all" or following in CROWDS


def _is_name(reference: Reference, words: Words) -> bool:
    before, tag, after = (words.tags[reference.word + step] for step in (-1, 0, 1))
    if (word := words.lower[reference.word]) in ROLES:
        # "Grandma Edith" is a name, and "my grandma Edith" a relation.
        is_bare = reference.first == reference.word and before not in ("PRP$", "POS")
        return word in KIN_TITLES and is_bare and tag == after == "NNP"
    # The tagger takes some nicknames for other words.
    is_inside = before not in ("", ".", "DT", "JJ", "PRP$")
    is_capitalised = reference.is_being and is_inside and words.text[reference.head[0]].isupper()
    return tag.startswith("NNP") or (is_capitalised and word not in WEEKDAYS)


def _pronoun(reference: Reference, word: str, words: Words) -> None:
    family, role = PRONOUNS[word]
    reference.form = "crowd" if word == "yourselves" else _FORMS.get(family, "it")
    reference.gender, reference.plural = SIGNS.get(family, 0), family in ("we", "they")
    if role != "plain":
        reference.grammar = role
    elif words.tags[reference.word] == "PRP$":
        reference.grammar = "possessive"
    if reference.form != "it" and not reference.is_being:
        reference.type = "person"


def _name(reference: Reference, words: Words) -> int | None:
    lower, tags = words.lower, words.tags
    first = last = reference.word
    end = words.at(reference.span[1] - 1)
    if reference.is_being:
        while (
            first > reference.first
            and _is_name_word(first - 1, words)
            and lower[first - 1] != lower[first]
        ):
            first -= 1
        while last < end and _is_name_word(last + 1, words) and lower[last + 1] != lower[last]:
            last += 1
        dot = lower[first - 1] == "."
        is_title = (
            lower[first - 1 - dot].rstrip(".") in TITLES and tags[first - 1 - dot][:2] != "VB"
        )
        is_relation = lower[first - 1] in ROLES and tags[first - 2] in ("POS", "JJ", "HYPH")
        if (
            is_title
            and tags[first - 2 - dot] != "PRP$"
            and not (is_relation or reference.opens_clause)
        ):
            first -= 1 + dot
    else:
        first = next(
            i for i in range(reference.first, last + 1) if i == last or tags[i][:2] == "NN"
        )
        last = max(i for i in range(last, end + 1) if i == last or tags[i][:2] in ("NN", "CD"))
    possessor = None
    # "My dog Rex" says two things at once.
    if (tags[first - 1] == "NN" or lower[first - 1] in ROLES) and not reference.opens_clause:
        own = reference.first
        possessor = _noun(reference, first - 1, words)
        if reference.determiner == "none":
            reference.noun, reference.gender, reference.first, possessor = None, 0, own, None
    reference.form, reference.name, reference.last = "name", words.typed(first, last), last
    reference.first = min(reference.first, first)
    reference.gender = reference.gender or parse_name(reference.name).sign
    reference.plural = tags[last] == "NNPS"
    return possessor


def _is_name_word(index: int, words: Words) -> bool:
    word = words.lower[index]
    is_joint = word == "-" and words.tags[index - 1] == words.tags[index + 1] == "NNP"
    return is_joint or (words.tags[index].startswith("NNP") and word not in ROLES)


def _noun(reference: Reference, head: int, words: Words) -> int | None:
    lower, tags = words.lower, words.tags
    noun, first, last = _compound(head, words)
    start = first
    while start > head - _LONGEST_PHRASE and tags[start - 1].startswith(_MODIFYING):
        start -= 1
    before = lower[start - 1]
    possessor = None
    if before in _POSSESSIVES or tags[start - 1] == "POS":
        reference.determiner = "possessive"
        possessor = start - 1 if before in _POSSESSIVES else start - 2
    elif tags[start - 1] in ("DT", "WDT"):
        reference.determiner = _DETERMINERS.get(before, "quantifier")
    else:
        start = max(start, min(reference.first, first))
    modifiers = {word for word in lower[start:first] if word.isalnum()}
    if reference.determiner == "possessive":
        noun = KIN_IDIOMS.get(" ".join(lower[max(start, first - 1) : last + 1]), noun)
    if modifiers & {"ex", "former"} or ("old" in modifiers and tie_of(noun) in PASSING_TIES):
        noun = f"ex-{noun}"
    if reference.determiner == "definite":
        after = range(last + 1, words.at(reference.span[1] - 1) + 1)
        modifiers |= {lower[index] for index in after if tags[index].startswith("NN")}
    reference.form, reference.noun, reference.role = "noun", noun, words.typed(start, last).lower()
    reference.modifiers, reference.last = frozenset(modifiers), last
    reference.first = min(reference.first, start - (reference.determiner != "none"))
    reference.gender, reference.plural = gender_of(noun), tags[head] in ("NNS", "NNPS")
    if noun in ROLES:
        reference.type, reference.plural = "person", False
    return possessor


def _compound(head: int, words: Words) -> tuple[str, int, int]:
    """A noun in one spelling, with its first and last token. People type "step dad" too."""
    lower = words.lower
    first = last = head
    while lower[first - 1] == "-" and lower[first - 2].isalpha() and _is_joined(first - 2, words):
        first -= 2
    while lower[last + 1] == "-" and lower[last + 2].isalpha() and _is_joined(last, words):
        last += 2
    noun, prefix = "".join(lower[first : last + 1]), lower[first - 1]
    if lower[last + 1] == "name" and noun.removesuffix("s") in ROLES:
        return noun.removesuffix("s"), first, last
    if noun in ROLES and lower[last + 1 : last + 3] == ["in", "law"]:
        return f"{canonical(noun)}-in-law", first, last + 2
    if prefix == "great" and tie_of(noun) in GREAT_TIES:
        return f"great-{canonical(noun)}", first - 1, last
    if prefix in _PREFIXES and prefix + noun in ROLES:
        return prefix + noun, first - 1, last
    return _HYPHENATED.sub(r"\1", noun).removeprefix("half-"), first, last


def _is_joined(index: int, words: Words) -> bool:
    """Whether the hyphen after a token is not a dash. Tokenised text has spaces round both."""
    is_tight = words.tokens[index].end == words.tokens[index + 1].start
    return is_tight or words.lower[index] in ("ex", "step", "in", "co", "half", "great")


def is_own_elder(reference: Reference) -> bool:
    """Whether it is a bare "Mom" or "Grandpa", which means the speaker's."""
    role = ROLES.get(reference.noun or "")
    return bool(role and role.tie in ELDERS and reference.determiner == "none")
