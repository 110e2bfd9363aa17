"""Fits a phrase to the place of a pronoun: its case, its contraction and its capital."""

from deixis.linking.rewriting.phrases import Phrase
from deixis.linking.rewriting.tagged import TaggedText
from deixis.text.english import PRONOUNS, is_third_person

_CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}


def is_replaceable(index: int, text: TaggedText) -> bool:
    """Whether the word is a third-person pronoun in a place where a noun phrase could stand."""
    if not is_third_person(text.word(index)):
        return False
    if text.is_code(index) or text.word(index + 1) in ("who", "whom"):
        return False
    is_alternative = any(
        text.word(index + side) in ("or", "/") and text.word(index + 2 * side) in PRONOUNS
        for side in (-1, 1)
    )
    verb = index - 1 - (text.word(index - 1) == "n't")
    is_tag_question = (
        text.word(verb - 1) == ","
        and text.tag(verb).startswith(("VB", "MD"))
        and text.word(index + 1 + (text.word(index + 1) == "not")) == "?"
    )
    return not is_alternative and not is_tag_question


def agrees(index: int, phrase: Phrase, text: TaggedText) -> bool:
    """Whether the verb still fits: "the firm" cannot replace "they" in "they are"."""
    word = text.word(index)
    if PRONOUNS[word].family == "they":
        return phrase.is_plural or word != "they"
    is_name = text.tag(phrase.words[-1]).startswith("NNP")
    return not phrase.is_plural or (is_name and PRONOUNS[word].family == "it")


def inflect(words: str, index: int, phrase: Phrase, text: TaggedText) -> tuple[str, int] | None:
    """Return the replacement and the last word that it covers, or None if in doubt."""
    if PRONOUNS[text.word(index)].role == "possessive" or text.tag(index) == "PRP$":
        bare = text.tag(phrase.words[-1]) in ("NNS", "NNPS") and words.endswith("s")
        return words + text.apostrophe + ("" if bare else "s"), index
    clitic = text.word(index + 1)
    if clitic not in _CONTRACTIONS:
        return words, index
    verb = index + 2
    while text.tag(verb) == "RB" or text.word(verb) in ("all", "both"):
        verb += 1
    expansion = _CONTRACTIONS[clitic]
    if clitic == "'s" and text.word(verb) in ("been", "got", "had"):
        expansion = "has"
    elif clitic == "'s" and text.tag(verb) in ("VBN", "VBD"):
        # "She's finished" may be "is" or "has"; the contraction serves for both.
        return words, index
    elif clitic == "'d" and (text.tag(verb) in ("VBN", "VBD") or text.word(verb) == "better"):
        expansion = "had"
    elif clitic == "'d" and text.tag(verb) != "VB":
        return None
    return f"{words} {expansion}", index + 1


def match_capitals(words: str, replaced: str) -> str:
    """Give a replacement the capitals of the word that it replaces; "iPhone" stays as it is."""
    if replaced.isupper():
        return words.upper()
    if replaced[0].isupper() and words.split()[0].islower():
        return words[0].upper() + words[1:]
    return words
