"""Pairs each key document with its response, and puts both on the key's text."""

import warnings
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from operator import eq

from msgspec.structs import replace

from deixis.core import DeixisWarning, Document, InputError, Span
from deixis.metrics.words import spoken_tokens

# Names the place of a document, or of a character in it, for a message.
Locate = Callable[[Document, int | None], str]


def locate_by_id(document: Document, offset: int | None) -> str:
    """Name a place in a document that came from no file."""
    name = f"document {document.id or _words_from(document, 0)!r}"
    return name if offset is None else f"{name}, character {offset}"


def pair_documents(
    key: Sequence[Document], response: Sequence[Document], locate: Locate
) -> Iterator[tuple[Document, Document]]:
    """Pair documents by id or, if the two sides have no id in common, in order."""
    if not key:
        raise InputError("the key has no documents; give one with at least one")
    if {document.id for document in key} & {document.id for document in response} - {None}:
        ours, theirs = _by_id(key), _by_id(response)
        for side, other, name in ((ours, theirs, "response"), (theirs, ours, "key")):
            if absent := [document for label, document in side.items() if label not in other]:
                raise _missing(absent[0], name, len(absent), locate)
        response = [theirs[label] for label in ours]
    elif len(key) != len(response):
        shorter, longer = sorted((key, response), key=len)
        unlike = (i for i, other in enumerate(shorter) if _letters(other) != _letters(longer[i]))
        name = "response" if longer is key else "key"
        raise _missing(longer[next(unlike, len(shorter))], name, len(longer) - len(shorter), locate)
    return zip(key, response, strict=True)


def on_key_text(key: Document, response: Document, locate: Locate, lenient: bool) -> Document:
    """Return the response with offsets into the key's text.

    Args:
        key: The document whose text is kept.
        response: The same words, with any white space.
        locate: Names the place where they differ.
        lenient: Only warn of other words in a token that is in no key mention.
    """
    if key.text == response.text:
        return response
    if _letters(key) == _letters(response):
        ours, theirs = _letter_offsets(key), _letter_offsets(response)
        return _moved(response, key.text, [(i, i + 1) for i in theirs], [(i, i + 1) for i in ours])
    old, new = spoken_tokens(response), spoken_tokens(key)
    if lenient and new and len(old) == len(new):
        unlike = [
            (a, c)
            for (a, b), (c, d) in zip(new, old, strict=True)
            if key.text[a:b] != response.text[c:d]
        ]
        labelled = {i for m in key.mention_records for span in m.spans for i in range(*span)}
        if serious := [offsets for offsets in unlike if offsets[0] in labelled]:
            raise _mismatch(key, response, serious[0], locate)
        if unlike:
            warnings.warn(
                f"{_difference(key, response, unlike[0], locate)}; {len(unlike)} token(s) differ, "
                "none in a key mention, so tokens are paired by position",
                DeixisWarning,
                stacklevel=2,
            )
        return _moved(response, key.text, old, new)
    same = sum(takewhile(bool, map(eq, _letters(key), _letters(response), strict=False)))
    in_key, in_response = ([*_letter_offsets(d), len(d.text)][same] for d in (key, response))
    raise _mismatch(key, response, (in_key, in_response), locate)


def _moved(document: Document, text: str, old: list[Span], new: list[Span]) -> Document:
    """Carry a document over to another text, given the pieces that correspond."""
    starts, ends = [start for start, _ in old], [end for _, end in old]

    def move(span: Span) -> Span:
        first, last = bisect_right(ends, span[0]), bisect_left(starts, span[1]) - 1
        if first <= last:
            return new[first][0], new[last][1]
        # An empty span stays with the word that it touches.
        opens_word = first < len(old) and starts[first] == span[0] and ends[last] != span[0]
        anchor = new[first][0] if opens_word else new[last][1] if last >= 0 else 0
        return anchor, anchor

    spans = (move((token.start, token.end)) for token in document.tokens)
    return Document(
        text,
        id=document.id,
        tokens=tuple(
            replace(token, start=start, end=end)
            for token, (start, end) in zip(document.tokens, spans, strict=True)
        ),
        mention_records=tuple(
            replace(m, spans=tuple(map(move, m.spans)), head=m.head and move(m.head), regions=())
            for m in document.mention_records
        ),
        entity_records=document.entity_records,
    )


def _by_id(documents: Sequence[Document]) -> dict[tuple[str | None, int], Document]:
    seen: Counter[str | None] = Counter()
    labelled = {}
    for document in documents:
        seen[document.id] += 1
        labelled[document.id, seen[document.id]] = document
    return labelled


def _missing(document: Document, side: str, count: int, locate: Locate) -> InputError:
    name = repr(document.id) if document.id else "that starts here"
    others = f" and {count - 1} more" if count > 1 else ""
    return InputError(
        f"{locate(document, None)}: the {side} lacks the document {name}{others}; "
        "give both the same documents"
    )


def _mismatch(key: Document, response: Document, at: Span, locate: Locate) -> InputError:
    return InputError(f"{_difference(key, response, at, locate)}; give both the same words")


def _difference(key: Document, response: Document, at: Span, locate: Locate) -> str:
    ours, theirs = _words_from(key, at[0]), _words_from(response, at[1])
    return (
        f"{locate(response, at[1])}: the response {f'has {theirs!r}' if theirs else 'ends'} "
        f"where the key ({locate(key, at[0])}) {f'has {ours!r}' if ours else 'ends'}"
    )


def _words_from(document: Document, offset: int) -> str:
    if offset >= len(document.text):
        return ""
    while offset and not document.text[offset - 1].isspace():
        offset -= 1
    return " ".join(document.text[offset : offset + 60].split()[:3])


def _letters(document: Document) -> str:
    return "".join(document.text.split())


def _letter_offsets(document: Document) -> list[int]:
    return [offset for offset, letter in enumerate(document.text) if not letter.isspace()]
