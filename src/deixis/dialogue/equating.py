"""Ties the mentions that grammar makes one: appositions, copulas, namings and short answers."""

import re
from collections.abc import Callable, Container, Sequence
from itertools import pairwise

from deixis.dialogue.phrases import Words, is_own_elder
from deixis.dialogue.referent import Reference
from deixis.dialogue.words import PAUSES

_STILL = r"(?: (?:still|now|also|actually|just|such|really|always))?"
_FORMERLY = re.compile(r"used to be|(?:is|'s|am|'m|are|'re) no longer")
_COPULA = re.compile(
    r"(?:, who )?(?:is|'s|am|'m|are|'re|was|were|became|(?:will|'ll) be|"
    rf"(?:has|have|'s|'ve){_STILL} been|{_FORMERLY.pattern}){_STILL}"
)
_NAMING = re.compile(
    r"(?:'s |, whose )?name (?:is|'s|was)|(?:who |that )?(?:is|'s|am|'m|was) (?:called|named)"
)
_DUBBING = re.compile(
    r"(?:'s )?nickname (?:is|'s|was)|(?:, who )?go(?:es)? by|[,(] (?:aka|a\.k\.a\.|also known as)"
)
_ASIDES = frozenset({",", "(", "-", "--", "–", "—"})
_LONGEST_GAP = 5

_QUESTION = re.compile(r"(?:who (?:is|'s) _|_ (?:(?:'s )?name|called)) \?")
_ANSWER = re.compile(r"(?:(?:oh|just|it 's|it is|that 's|that is) (?:, )?)?_(?: [.!])?")


def equate_neighbours(
    phrases: Sequence[Reference],
    listed: Container[Reference],
    words: Words,
    is_present: Callable[[str], bool],
) -> None:
    """Go through a turn's phrases in order. Those that are `listed` are parts of a group."""
    for earlier, later in pairwise(phrases):
        if (
            later.first - earlier.last <= _LONGEST_GAP
            and later.form in ("name", "noun")
            and words.tags[later.last + 1] != "POS"
            and not (later.opens_clause or later in listed)
        ):
            gap = words.between(earlier.last, later.first)
            # In "Jo and Tom are my friends", the verb is the group's.
            if earlier not in listed or (gap in _ASIDES and later.name):
                _equate(earlier, later, gap, words, is_present)


def _equate(
    earlier: Reference, later: Reference, gap: str, words: Words, is_present: Callable[[str], bool]
) -> None:
    """Tie two neighbours that grammar makes one, and let the first know what the second says."""
    is_dubbed = later.name is not None and later.type != "place" and _is_dubbed(earlier, gap, words)
    after = words.lower[later.last + 1]
    is_aside = after == ")" if gap == "(" else gap in _ASIDES and after in PAUSES
    if is_dubbed or (later.name and _is_named(earlier, gap, words)):
        is_same = True
    elif _COPULA.fullmatch(gap):
        is_same = later.is_claimed and earlier.is_being and earlier.plural == later.plural
        is_same &= later.is_being and earlier.gender * later.gender >= 0 and earlier.form != "it"
        is_same &= not (later.name and _FORMERLY.search(gap))
    elif earlier.form == "noun" and later.form == "name":
        # "How is your sister, Ana?" speaks to Ana; "Meet my sister, Noor" does not.
        is_yours = earlier.owner is not None and earlier.owner.form == "you"
        is_addressed = later.is_vocative and (is_yours or is_present(later.name or ""))
        is_aside |= gap == "," and later.is_vocative
        is_same = later.first <= earlier.word or not gap
        is_same |= is_aside and earlier.is_being and not is_addressed
        is_same &= not (earlier.is_vocative or earlier.plural or is_own_elder(earlier))
    else:
        is_same = earlier.form == "name" and is_aside and later.is_being
        is_same &= later.determiner != "none" and earlier.is_being
        is_same &= earlier.same_as is not None or not is_present(earlier.name or "")
    if not is_same:
        return
    if _FORMERLY.search(gap):
        later.noun, later.role = f"ex-{later.noun}", f"ex-{later.role}"
    later.same_as, later.is_vocative, earlier.is_vocative = earlier, False, False
    later.type = earlier.type
    if earlier.form in ("he", "noun") and not is_dubbed:
        earlier.said_to_be = later
    if earlier.form in ("name", "noun") and not is_dubbed:
        _inform(earlier, later)


def _inform(reference: Reference, other: Reference) -> None:
    """Let a name or a noun be looked up by what another says of the same entity."""
    reference.name = reference.name or other.name
    reference.gender = reference.gender or other.gender
    if other.owner and not reference.owner and not reference.noun:
        reference.noun, reference.role, reference.owner = other.noun, other.role, other.owner


def _is_named(named: Reference, gap: str, words: Words) -> bool:
    """As in "a man called Tom", but not "my brother called Tom yesterday"."""
    if gap not in ("called", "named"):
        return _NAMING.fullmatch(gap) is not None
    is_participle = words.tags[named.last + 1] == "VBN" or named.determiner == "indefinite"
    return named.form == "noun" and is_participle


def _is_dubbed(named: Reference, gap: str, words: Words) -> bool:
    """As in "call me Rach", "we call her Rach" and "she goes by Rach"."""
    if gap:
        return named.is_being and _DUBBING.fullmatch(gap) is not None
    return named.kind == "pronoun" and words.lower[named.first - 1] in ("call", "calls")


def mark_questions_and_answers(
    phrases: Sequence[Reference], words: Words, is_present: Callable[[str], bool]
) -> None:
    """Find whom a turn asks to have identified, and a phrase that is all of its start."""
    for phrase in phrases:
        if phrase.plural or phrase.form not in ("name", "noun", "he", "you"):
            continue
        if phrase.is_question and phrase.is_being:
            around = _blanked(phrase, max(-1, phrase.first - 3), phrase.last + 4, words)
            phrase.is_asked = _QUESTION.search(around) is not None
        is_call = phrase.name and phrase.is_vocative and is_present(phrase.name)
        if phrase.first < _LONGEST_GAP and phrase.kind != "pronoun" and not is_call:
            phrase.is_answer = bool(_ANSWER.fullmatch(_blanked(phrase, -1, phrase.last + 2, words)))


def _blanked(phrase: Reference, before: int, after: int, words: Words) -> str:
    """The words between two tokens, with `_` for a phrase."""
    return f"{words.between(before, phrase.first)} _ {words.between(phrase.last, after)}".strip()


def take_as_answer(references: Sequence[Reference], before: Sequence[Reference]) -> None:
    """After "Who is your boss?", "Carl." says as much as "my boss Carl" does."""
    asked = [reference for reference in before if reference.is_asked]
    answer = next((reference for reference in references if reference.is_answer), None)
    if not answer or len(asked) != 1:
        return
    named, described = (answer, asked[0]) if answer.name else (asked[0], answer)
    if named.name and not described.name and (described.owner or described.kind == "pronoun"):
        _inform(answer, asked[0])
        answer.asked, answer.type, answer.is_vocative = asked[0], asked[0].type, False
