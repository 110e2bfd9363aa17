"""Cuts a text into the paragraphs, turns and steps that a page sets apart."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

import msgspec

from deixis.core import Document, Segment, Span
from deixis.text.segmentation import model_sentences
from deixis.text.sentences import split_sentences

_LINE_END = re.compile(r"[\r\n\f\v\x85\u2028\u2029]+")
_STEP_NUMBER = r"(?:Step )?{}[.):]\s+"
# The page draws a few blocks at a time, so none may be huge, even without a sentence end.
_STRETCH = re.compile(r"\S(?:.{0,5000}\S(?!\S)|\S{0,5000})", re.DOTALL)


class Block(msgspec.Struct, array_like=True):
    """A stretch of text, with the speaker or the step number that stands beside it."""

    start: int
    end: int
    speaker: str | None = None
    step: int | None = None


def cut_blocks(document: Document, marked: Sequence[int], longest: int) -> list[Block]:
    """Blocks in text order. Only white space, and labels that stand beside a block, are left out.

    Args:
        document: Its line breaks count only between sentences, so wrapped lines flow again.
        marked: Where mentions start, in order. A label with a mention stays in the text.
        longest: After this many characters, the next sentence starts a new block.
    """
    text = document.text
    segments = _outermost(model_sentences(document) or split_sentences(text))
    ends = [segment.end for segment in segments]
    steps, blocks, previous = count(1), [], None
    for start, end in _spans(text, segments, longest):
        block = Block(start, end)
        index = bisect_left(ends, start + 1)
        if index < len(segments) and (segment := segments[index]).start < end:
            block.speaker = segment.speaker
            if segment.kind == "step" and segment is not previous:
                block.step = next(steps)
            previous = segment
            after = _after_label(text, block)
            if bisect_left(marked, start) == bisect_left(marked, after):
                block.start = after
        blocks.append(block)
    return blocks


def _outermost(segments: Sequence[Segment]) -> list[Segment]:
    """A turn or a step may also be listed sentence by sentence."""
    kept: list[Segment] = []
    for segment in sorted(segments, key=lambda s: (s.start, -s.end, s.kind == "sentence")):
        if segment.start < segment.end and (not kept or segment.start >= kept[-1].end):
            kept.append(segment)
    return kept


def _spans(text: str, segments: list[Segment], longest: int) -> Iterator[Span]:
    cuts = [0]
    for before, after in pairwise([Segment(0, 0), *segments, Segment(len(text), len(text))]):
        breaks = [match.end() for match in _LINE_END.finditer(text, before.end, after.start)]
        is_new = after.kind != "sentence" or after.speaker != before.speaker
        cuts += breaks or [before.end] * (is_new or after.start - cuts[-1] > longest)
    for start, end in pairwise([*cuts, len(text)]):
        yield from (match.span() for match in _STRETCH.finditer(text, start, end))


def _after_label(text: str, block: Block) -> int:
    pattern = _STEP_NUMBER.format(block.step) if block.step else None
    pattern = rf"{re.escape(block.speaker)} ?:\s+" if block.speaker else pattern
    label = pattern and re.compile(pattern).match(text, block.start, block.end)
    return label.end() if label else block.start
