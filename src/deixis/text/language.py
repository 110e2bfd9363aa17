"""Tells when a text is clearly not English.

A language identifier must name some language for every input, and names one for lists of names,
tables and code too. The question here has one side: in doubt, a text counts as English.
"""

from functools import cache

import regex

from deixis.text.lemmas import dictionary_words

# Frequent in English, and no frequent word of another large language: so not "is", "was" or "of".
_ENGLISH = """
    the and that this these those with from which what who when where why how there then than
    she him his it its they them their you your our my would could should have has been were
    are not but about into said says can does did because it's i'm don't
"""
# Pronouns, articles and the like in other languages with Latin letters, and not in English.
_FOREIGN = """
    le la les il ils elle elles une des du de est et que qui dans avec sa ses je vous nous pas ne
    el los las una su sus ella ellos del por para se es estaba ele ela eles uma sua seu em estava
    che di della gli lui suo non sono der das und ist nicht sie er ein eine einen seine seinen
    seinem ihr ihre ihren ich mit zu auf het een hij zij zijn haar niet ik van och att han
    hans hennes jag jeg det og ikke inte nie jest jego jej jsem jeho ona ja ei oli az egy hogy
    nem bir ve bu yang dan dia itu tidak ang ng mga siya na kwa
"""
_ENGLISH_WORDS, _FOREIGN_WORDS = frozenset(_ENGLISH.split()), frozenset(_FOREIGN.split())

_STRETCHES, _STRETCH = 6, 400
# English prose has one of its frequent words in every 25 characters or so.
_CHARACTERS_PER_ENGLISH_WORD = 100
_WORDS_PER_RUN = 3
# Unknown words may be slang or jargon, so it takes many unless one of them is surely foreign.
_FEWEST_WITH_PROOF, _FEWEST_WITHOUT = 3, 15
_FOREIGN_SHARE = 0.65

_QUOTATION = regex.compile(r"""(?<!\w)(?:["“«„][^"“”«»]*+["“”»]|['‘].{1,400}?['’](?!\w))""")
# Code, addresses and hashtags have marks within them. Some scripts put no space between words.
_UNSPACED = r"\p{Han}\p{Hira}\p{Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Ethiopic}"
_LETTERS = r"\p{L}[\p{L}\p{M}\u200c\u200d]*+"
_WORD = regex.compile(
    rf"""[{_UNSPACED}]{{1,2}}|(?<![^\s("“«„¿¡]){_LETTERS}(?:['’]{_LETTERS})?(?=\p{{P}}*+(?!\S))"""
)
_NAME_PARTICLES = regex.compile(r"(?<=\p{Lu}\p{L}{1,20} )(?:\p{Ll}{1,5} ){1,2}(?=\p{Lu})")
_PARTICLES = frozenset(["de", "del", "della", "der", "di", "du", "el", "la", "le", "los", "van"])
_BREAK = regex.compile(r"[,;|\t\n]\s*")


def is_foreign(text: str, before: str = "") -> bool:
    """Whether a text is clearly not English. The time does not depend on its length.

    Args:
        text: A whole text, or the latest piece of one.
        before: The end of what came before that piece.
    """
    sample = _sample(text)
    if _has_english_words(sample) or _has_english_words(sample := before + sample):
        return False
    # What an English sentence quotes does not count against it.
    frame = _QUOTATION.sub(" ", sample)
    if _has_english_words(frame):
        return False
    return _has_foreign_words(sample) and not (frame != sample and _is_all_known(frame))


def _sample(text: str) -> str:
    if len(text) <= _STRETCHES * _STRETCH:
        return text
    step = (len(text) - _STRETCH) // (_STRETCHES - 1)
    return " ".join(text[i * step : i * step + _STRETCH] for i in range(_STRETCHES))


def _has_english_words(text: str) -> bool:
    count = sum(map(_ENGLISH_WORDS.__contains__, text.lower().split()))
    return count * _CHARACTERS_PER_ENGLISH_WORD > len(text)


def _is_all_known(text: str) -> bool:
    words = [word for word in _WORD.findall(text) if not word[0].isupper()]
    return bool(words) and _dictionary().issuperset(words)


def _has_foreign_words(text: str) -> bool:
    words: list[str] = _WORD.findall(_NAME_PARTICLES.sub(_without_particles, text))
    if len(words) < _WORDS_PER_RUN * len(_BREAK.split(text.strip())):
        return False
    # A word with a capital may be a name, which belongs to no language.
    plain = {word.lower() for word in words if word.islower() or not word[0].isupper()}
    plain |= {word.lower() for word in words if word.istitle()} & (_FOREIGN_WORDS - _PARTICLES)
    proof = {word for word in plain if word in _FOREIGN_WORDS or not _is_ascii(word)}
    fewest = _FEWEST_WITH_PROOF if proof else _FEWEST_WITHOUT
    # Short words of any language are often English words too.
    rest = {word for word in plain - proof if len(word) > 3 or word in _ENGLISH_WORDS}
    if len(proof | rest) < fewest:
        return False
    foreign = len(proof) + len(rest - _dictionary())
    return foreign >= fewest and foreign >= _FOREIGN_SHARE * len(proof | rest)


def _without_particles(match: regex.Match[str]) -> str:
    return "" if _PARTICLES.issuperset(match[0].replace("von", "van").split()) else match[0]


def _is_ascii(word: str) -> bool:
    return word.replace("’", "").isascii()


@cache
def _dictionary() -> frozenset[str]:
    return _ENGLISH_WORDS.union(dictionary_words())
