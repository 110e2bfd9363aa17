"""Splits text into sentences, telling the line breaks that end one from those that wrap it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from deixis.core import Segment, Span

_LINE = re.compile(r"[^\r\n\f\v\x85\u2028\u2029]+")
_ITEM = re.compile(r"\s*(?:[-*+•]\s|\d{1,3}[.)]\s|#{1,6}\s|\||```)")
_HEADING = re.compile(r"\s*(?:#{1,6}\s|\||```)")
_SPEAKER = re.compile(r"\s*(?:\[[\d:/., -]{4,25}\]\s)?([^\W\d_][\w.'’-]{0,24}(?: [A-Z][\w.]*)?):\s")
_UNSPLITTABLE = re.compile("[^\\S ]|[\ud800-\udfff]")
# A wrapped line is nearly full once the next word is counted.
_FULL_LINE = 0.8
_NARROWEST_WRAP = 20
# The splitter is quadratic in unclosed quotation marks, so it is given this much at a time.
_STRETCH = 5000


def split_sentences(text: str) -> list[Segment]:
    """Return the sentences, trimmed of white space. `Name:` lines in a chat give the speakers."""
    paragraphs = list(_paragraphs(text))
    labels = [speaker_label(text, start, end) for start, end in paragraphs]
    turns = Counter(filter(None, labels))
    is_chat = len(turns) > 1 and 2 * turns.total() >= len(paragraphs)
    sentences = []
    speaker = None
    for (start, end), label in zip(paragraphs, labels, strict=True):
        if is_chat and label:
            speaker = label
        sentences += [Segment(*span, speaker) for span in _sentences(text, start, end)]
    return sentences


def speaker_label(text: str, start: int, end: int) -> str | None:
    """The name, if a stretch of text starts with `Name:`."""
    label = _SPEAKER.match(text, start, end)
    return label[1] if label else None


def _paragraphs(text: str) -> Iterator[Span]:
    for lines in _blocks(text):
        width = max(_NARROWEST_WRAP, *(len(line[0]) for line in lines))
        start = lines[0].start()
        for line, following in pairwise(lines):
            if not _wraps(line[0], following[0], width):
                yield start, line.end()
                start = following.start()
        yield start, lines[-1].end()


def _blocks(text: str) -> Iterator[list[re.Match[str]]]:
    """Runs of lines with no blank line between them."""
    block: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if line[0].isspace():
            continue
        if block and text[block[-1].end() : line.start()] not in ("\n", "\r\n", "\r"):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _wraps(line: str, following: str, width: int) -> bool:
    if _HEADING.match(line) or _ITEM.match(following) or _SPEAKER.match(following):
        return False
    filled = len(line) + 1 + len(following.split(maxsplit=1)[0])
    return filled >= _FULL_LINE * width or line.rstrip().endswith(",")


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    flat = _UNSPLITTABLE.sub(lambda match: " " if match[0].isspace() else "?", text[start:end])
    # The splitter can leave an opening quotation mark with the sentence before it.
    cuts = [cut - 1 if flat[max(cut - 2, 0) : cut] in (' "', " '") else cut for cut in _cuts(flat)]
    for left, right in pairwise([0, *cuts, len(flat)]):
        sentence = flat[left:right]
        if trimmed := sentence.strip():
            first = start + left + len(sentence) - len(sentence.lstrip())
            yield first, first + len(trimmed)


def _cuts(paragraph: str) -> Iterator[int]:
    """Where each sentence after the first starts."""
    done = 0
    while done < len(paragraph):
        stretch = paragraph[done : done + _STRETCH]
        found = sentencex.get_sentence_boundaries("en", stretch)[1:]
        cuts = [done + sentence["start_index"] for sentence in found]
        yield from cuts
        # The last sentence may have been cut short, so the next stretch starts with it.
        done = cuts[-1] if cuts and len(stretch) == _STRETCH else done + _STRETCH
