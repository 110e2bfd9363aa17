"""Splits text into words in the manner of the Penn Treebank, without changing it."""

import unicodedata

import regex

from deixis.core import Span

_LETTER = r"[\p{L}\p{M}\p{N}\u00ad]"
_CLITIC = rf"['’](?i:s|d|m|re|ve|ll)(?!{_LETTER})"
_NEGATION = rf"(?i:n['’]t)(?!{_LETTER})"
# The target of a Markdown link, an HTML tag, or a terminal's colour code.
_MARKUP = (
    r"\]\([^\s()]{1,2000}\)|</?[A-Za-z]\w{0,20}(?:\s[\w-]{1,40}=[^<>\n]{1,500})?/?>|\x1b\[[\d;]*m"
)
_ABBREVIATIONS = "Mr|Mrs|Ms|Mx|Dr|Prof|Rev|Sen|Rep|Gov|Gen|Col|Capt|Lt|Sgt|St|Mt|Jr|Sr|Inc|Ltd|Corp"

# Every repeat is bounded or consumes what it scans, so text without spaces stays linear.
_WORD = regex.compile(
    rf"""
      [A-Za-z]{{1,40}}+(?=[ ,])                       # most words, found cheaply
    | {_MARKUP}
    | (?:https?://|www\.)[^\s<>"]{{0,2000}}[\w/]
    | \w[\w.+-]{{0,63}}+@\w[\w.-]{{0,250}}\w
    | (?:\p{{L}}\.){{2,8}} | (?:{_ABBREVIATIONS}|etc|vs)\.
    | \d{{1,20}}(?:[.,:]\d{{1,20}}){{1,8}}
    | (?<=[\w.]){_CLITIC} | {_NEGATION}
    | (?:(?!{_NEGATION}){_LETTER}|(?<={_LETTER})(?!{_CLITIC})['’](?=\p{{L}})){{1,64}}
    | \.{{2,}} | -{{2,}} | \*+ | _+ | \#+ | `+ | ''
    | (?=\S)\X
    """,
    regex.VERBOSE,
)
_DECORATION = regex.compile(
    _MARKUP + r"|\*+|_+|\#+|`|`{3,}|\p{C}+|(?![©®™])[\p{Extended_Pictographic}\p{RI}].*"
)
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "\u00ad": None})
_TREEBANK_ESCAPES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}


def split_words(text: str) -> list[Span]:
    """Return the span of every word and mark. Together they cover all but the white space."""
    return [match.span() for match in _WORD.finditer(text)]


def plain_form(word: str) -> str:
    """Return one spelling for all the ways to type a word; empty for emoji and markup."""
    if _DECORATION.fullmatch(word):
        return ""
    # Lone surrogates are legal in a Python string but not in UTF-8.
    word = word.encode(errors="replace").decode()
    return _TREEBANK_ESCAPES.get(word) or unicodedata.normalize(
        "NFKC", word.translate(_PLAIN_MARKS)
    )
