"""Turns a mention into a phrase that can stand where a pronoun stood."""

import re
from collections import Counter
from dataclasses import dataclass

from deixis.core import Mention
from deixis.linking.rewriting.tagged import TaggedText

_LONGEST = 7
_LONGEST_UNCUT = 14
_CLAUSE_TAGS = ("W", "VB", "TO", "MD")
_CLAUSE_MARKS = frozenset({*",;:()[]—–", "--", "that"})
# "Every child lost his hat" does not mean "every child's hat".
_QUANTIFIERS = re.compile(
    r"each|every|no|any|either|neither|most|few|one|none|what\w*|which\w*|who(?:ever|m|se)?"
    r"|(?:some|any|every|no)(?:one|body|thing)"
)
_DEFINITE = {
    **dict.fromkeys(("a", "an", "some", "several", "many"), "the"),
    "another": "the other",
}
_PROPER_ADJECTIVE = re.compile(
    r"\w+(?:[^dl]ian|ican|pean|rean|ese)|(?:brit|engl|ir|scott|span|swed|dan|finn|pol|turk|jew)ish"
    r"|french|dutch|german|greek|swiss|welsh|thai|czech|roman|cuban|kenyan|arab|muslim|catholic"
    r"|canadian|indian|italian|australian|brazilian|israeli|iraqi|pakistani"
)


@dataclass(frozen=True)
class Phrase:
    """The core of a mention.

    Attributes:
        opening: What its first word becomes in the middle of a sentence.
        unpaired: The quotation marks and brackets whose partner lies outside it.
    """

    words: range
    opening: str
    is_plural: bool
    unpaired: frozenset[str]


def core_phrase(mention: Mention, text: TaggedText) -> Phrase | None:
    """Drop a mention's clauses, asides and possessive ending. None if it cannot be repeated."""
    words = text.within(mention.spans[0])
    heads = text.within(mention.head or mention.spans[0])
    if not heads or heads[0] not in words:
        return None
    head = heads[0]
    is_list = text.tag(head) == "CC"
    if not (is_list or text.tag(head).startswith("NN")):
        return None
    words = _trim(words, head, text, is_list)
    is_title = text.tag(words[0]).startswith("NNP")
    if len(words) > _LONGEST_UNCUT or (
        _QUANTIFIERS.fullmatch(text.word(words[0])) and not is_title
    ):
        return None
    is_plural = text.word(head) == "and" or text.tag(head) in ("NNS", "NNPS")
    return Phrase(words, _opening(words, text), is_plural, _unpaired(words, text))


def _unpaired(words: range, text: TaggedText) -> frozenset[str]:
    counts = Counter(map(text.word, words))
    pairs = (pair for pair in ('"', "[]", "()") if sum(counts[mark] for mark in pair) % 2)
    return frozenset("".join(pairs))


def _trim(words: range, head: int, text: TaggedText, is_list: bool) -> range:
    start, stop = words.start, words.stop
    after = range(head + 1 + is_list, min(stop, head + _LONGEST_UNCUT + 1))
    for index in after:
        is_dash = text.word(index) == "-" and text.follows_space(index)
        is_clause = text.tag(index).startswith(_CLAUSE_TAGS) and text.word(index - 1) != "-"
        # A subject straight after the noun opens a relative clause: "the book she wrote".
        is_subject = text.tag(index) in ("PRP", "DT") and text.tag(index - 1) in ("NN", "NNS")
        if text.word(index) in _CLAUSE_MARKS or is_dash or is_clause or is_subject:
            stop = index
            break
    for spared in ("of", None):
        if stop - start > _LONGEST:
            cuts = (i for i in after if text.tag(i) == "IN" and text.word(i) != spared)
            stop = min(stop, next(cuts, stop))
    while stop - 1 > head and (
        text.tag(stop - 1) in ("POS", "IN", "RB", "CC", "DT", ".", "HYPH")
        or text.word(stop - 1) == "'s"
    ):
        stop -= 1
    while start < head and not text.word(start)[0].isalnum() and text.word(start) not in '"$£€':
        start += 1
    return range(start, stop)


def _opening(words: range, text: TaggedText) -> str:
    """A second mention is definite, and has a capital only if the word always does."""
    first = words[0]
    word, typed, tag = text.word(first), text.typed(first), text.tag(first)
    if word in _DEFINITE and len(words) > 1 and tag in ("DT", "JJ"):
        return _DEFINITE[word]
    is_proper = (tag.startswith("NNP") and word != "the") or _PROPER_ADJECTIVE.fullmatch(word)
    if typed.istitle() and text.opens_sentence(first) and not is_proper:
        typed = typed.lower()
    return f"the {typed}" if tag == "CD" else typed
