"""The noun phrases of a resolved document, as a detector and a ranker need them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deixis.core import Document, Mention
from deixis.text.english import FUNCTION_WORDS
from deixis.vision import words as english
from deixis.vision.words import Cue

_WORDS_AFTER = 8
_MANY = frozenset({"group", "crowd", "couple", "team", "family", "some", "several", "many"})
_THE_PICTURE = frozenset({"image", "picture", "photo", "photograph", "scene"})
_SEEING = frozenset({"see", "make", "spot", "show", "any"})
_NOT = frozenset({"not", "n't", "n’t", "cannot", "cant", "dont"})


@dataclass(frozen=True)
class Phrase:
    """A mention with a noun at its head. Positions count `Document.tokens`.

    Attributes:
        head: The word that carries the meaning: "people" in "a group of people".
        noun_at: The head, or for "the other" and "one" the earlier noun that it stands for.
        noun: That noun's lemma.
        modifiers: The words before it, less those for position and grammar.
        complement: What follows "of" in "the edge of a pool".
        count: How many things it names; None for a plural without a number.
        is_new: Whether its form introduces something, as "a dog" and "another" do.
        is_contrast: Whether it sets itself apart, as "the other dog" does.
        is_absent: Whether the words deny that it can be seen, or name no thing in the picture.
    """

    mention: Mention
    sentence: int
    first: int
    head: int
    noun_at: int
    noun: str
    modifiers: tuple[str, ...]
    complement: tuple[str, ...]
    count: int | None
    cue: Cue
    is_new: bool
    is_contrast: bool
    is_absent: bool

    @property
    def is_plural(self) -> bool:
        return self.count != 1

    @property
    def description(self) -> str:
        complement = ("of", *self.complement) if self.complement else ()
        return " ".join((*self.modifiers, self.noun, *complement))

    @property
    def queries(self) -> tuple[str, str]:
        """What the detector is asked for."""
        return self.description, self.noun


class Wording:
    """A document's tokens as lower-case words with tags and sentence numbers."""

    def __init__(self, document: Document) -> None:
        self.words = [document.text[t.start : t.end].lower() for t in document.tokens]
        self.tags = [token.tag or "" for token in document.tokens]
        starts = [segment.start for segment in document.segments]
        self.sentences = [bisect_right(starts, token.start) for token in document.tokens]
        self._ends = [token.end for token in document.tokens]

    def at(self, offset: int) -> int:
        """The token that holds a character, or else the next one."""
        return min(bisect_right(self._ends, offset), len(self._ends) - 1)

    def following(self, index: int, most: int) -> list[str]:
        """The next words in the same sentence."""
        after = range(index + 1, min(index + 1 + most, len(self.words)))
        return [self.words[i] for i in after if self.sentences[i] == self.sentences[index]]


def find_phrases(mentions: Sequence[Mention], wording: Wording) -> list[Phrase]:
    """A phrase for each mention that is neither a pronoun nor a list such as "a cat and a dog"."""
    phrases: list[Phrase] = []
    for mention in mentions:
        if mention.head and mention.kind != "pronoun":
            head = wording.at(mention.head[0])
            if wording.tags[head] != "CC":
                phrases.append(_with_noun(_phrase(mention, head, wording), phrases, wording))
    return phrases


def _phrase(mention: Mention, head: int, wording: Wording) -> Phrase:
    words, tags = wording.words, wording.tags
    first, last = wording.at(mention.start), wording.at(mention.end - 1)
    start, complement = first, _complement(head, last, wording)
    if complement and (words[head] in english.QUANTITIES or _stands_in(words[head])):
        start, head, complement = complement.start, complement[-1], range(0)
    before = words[first:head]
    is_plural = tags[head] in ("NNS", "NNPS")
    noun = english.noun_lemma(words[head], tags[head])
    numbers = [english.NUMBERS[w] for w in words[first : head + 1] if w in english.NUMBERS]
    if is_plural or words[head] in english.NUMBERS:
        count = numbers[0] if numbers else None
    else:
        count = None if words[head] in _MANY else 1
    modifiers = [
        word
        for word, tag in zip(words[start:head], tags[start:head], strict=True)
        if tag[:2] in ("JJ", "NN", "VB")
        and not any(word in s for s in (FUNCTION_WORDS, english.PLACES, english.INDEFINITES))
    ]
    # "His left hand" is on the right of the picture as often as not.
    placing = [] if noun in english.BODY_PARTS else before
    is_bare = not modifiers and not complement
    return Phrase(
        mention,
        wording.sentences[head],
        first,
        head,
        head,
        noun,
        tuple(modifiers),
        tuple(words[index] for index in complement),
        count,
        english.read_cue(placing, wording.following(head, _WORDS_AFTER)),
        is_new=words[first] in english.INDEFINITES or tags[first] == "CD",
        is_contrast=not english.CONTRASTS.isdisjoint(words[first : head + 1]),
        is_absent=_is_denied(first, words)
        or _is_modifier(mention, last, wording)
        or (is_bare and noun in english.PLACES and words[first] not in ("a", "her", "his"))
        or (is_bare and noun in _THE_PICTURE and words[first] in ("the", "this")),
    )


def _is_denied(first: int, words: list[str]) -> bool:
    """As in "no window", "without a hat" and "can't see the floor"."""
    negation, verb = ["", "", *words[max(first - 2, 0) : first]][-2:]
    return words[first] == "no" or verb == "without" or (negation in _NOT and verb in _SEEING)


def _is_modifier(mention: Mention, last: int, wording: Wording) -> bool:
    """As "tea" is in "a tea kettle"."""
    is_before_noun = wording.tags[last] == "NN" and wording.tags[last + 1 : last + 2] in (
        ["NN"],
        ["NNS"],
    )
    others = mention.document.mentions
    return is_before_noun and any(m.start <= mention.start and m.end > mention.end for m in others)


def _complement(head: int, last: int, wording: Wording) -> range:
    """The words after "of", up to the end of their first run of nouns."""
    stop = 0
    if wording.following(head, 1) == ["of"]:
        for index in range(head + 2, last + 1):
            if wording.tags[index].startswith("NN"):
                stop = index + 1
            elif stop:
                break
    return range(head + 2, stop)


def _stands_in(word: str) -> bool:
    return word in english.STAND_INS or word in english.NUMBERS


def _with_noun(phrase: Phrase, earlier: list[Phrase], wording: Wording) -> Phrase:
    """Give "the red one" the noun of the latest plural, or else of the latest subject."""
    recent = [p for p in earlier if phrase.sentence - p.sentence <= 1 and not p.is_absent]
    if not (recent and _stands_in(phrase.noun)):
        return phrase
    source = min(recent, key=lambda p: (not p.is_plural, -p.sentence, p.head))
    before = source.noun_at - 1
    is_compound = (
        before >= 0
        and wording.words[before] in source.modifiers
        and wording.tags[before] in ("NN", "VBG")
    )
    modifiers = phrase.modifiers + source.modifiers[-1:] * is_compound
    return replace(phrase, noun_at=source.noun_at, noun=source.noun, modifiers=modifiers)
