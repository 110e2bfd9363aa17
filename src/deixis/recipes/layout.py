"""Finds the list of ingredients and the steps in plain text or Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from deixis.core import Document, Span
from deixis.recipes.lexicon import VERB_CLASS
from deixis.text.sentences import split_sentences

_FRONT_MATTER = re.compile(r"\s*---[ \t]*[\r\n].{0,5000}?[\r\n]---", re.DOTALL)
_LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
_MARKER = re.compile(
    r"(?:(?P<number>(?i:step)\s*\d{1,5}\b[.:)]?\**|\(?\d{1,5}[.)](?!\d))"
    r"|[-*+•·▢☐–]\s(?:\[[ xX]\])?)\s*"
)
_NEXT_NUMBER = re.compile(r"(?<=[.!)] )(\d{1,5})[.)] (?=[A-Z])")
_SECTIONS = {
    "list": r"(?:[\w-]+ ){0,2}ingredients?(?: list| needed| for .*)?"
    r"|(?:what )?you(?:'ll| will)? need",
    "steps": r"(?:\w+ )?(?:directions?|instructions?)(?: for .*)?|method|steps"
    r"|preparation|procedure|how to make.*|what to do",
    "other": r"(?:\w+ )?(?:notes?|tips?)|nutrition.*|equipment|tools|variations?"
    r"|contribut.*|sources?",
}
_SECTION = re.compile(
    r"(?i)[#*_\s]*+(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _SECTIONS.items())
    + r")[*_ ]*+(?:\([^)]*\))?(?::[*_\s]*|[#\s]*$)"
)
_HEADING = re.compile(r"#{1,6}\s.*|\*\*[^*.]{1,60}\*\*:?|(?i:for the [^.,]{1,40})|[^.,]{1,40}:")
_LABEL = re.compile(r"[\w*]+(?: \w+){0,2}:\**")
_NOT_TEXT = re.compile(
    r"!\[[^\]]*\]\([^)]*\)|[\W_]*"
    r"|(?i:\W*(?:(?:prep\w*|cook\w*|total) time|servings?|serves|yields?|makes)\b\W*\d.{0,30})"
)
_QUANTITY = re.compile(r"[\d¼-¾⅐-⅞]|(?i:an? (?:pinch|dash|handful|few)|pinch)\b")
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS_IN_AN_ENTRY = 8


@dataclass
class Layout:
    """The spans of the entries in the list of ingredients, and of the steps, without markers."""

    entries: list[Span] = field(default_factory=list)
    steps: list[Span] = field(default_factory=list)


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    section: str | None
    marker: str | None
    indent: int
    follows: bool


def layout_of(document: Document) -> Layout:
    """A document's own steps stand."""
    steps = [(s.start, s.end) for s in document.segments if s.kind == "step"]
    if steps:
        return Layout(read_layout(document.text[: steps[0][0]]).entries, steps)
    return read_layout(document.text)


def read_layout(text: str) -> Layout:
    """Headings decide where there are any, and otherwise the look of each line."""
    lines = list(_lines(text))
    is_headed = any(line.section == "steps" for line in lines)
    entries: list[_Line] = []
    steps: list[_Line] = []
    for line in lines:
        if line.section == "steps":
            steps.append(line)
        elif line.section == "list" and (is_headed or not (steps or _is_instruction(line))):
            entries.append(line)
        elif line.section == "other" or is_headed:
            if line.section is None and _QUANTITY.match(line.text) and _is_entry(line):
                entries.append(line)
        elif _is_entry(line, after_entry=bool(entries) and not steps) and not _wraps(line, steps):
            if not entries and not any(map(_is_instruction, steps)):
                steps.clear()  # They were a title and an introduction.
            entries.append(line)
        else:
            steps.append(line)
    if len(steps) > 1 and not is_headed and _is_title(steps[0], steps[1]):
        del steps[0]
    spans = [part for step in _join(steps) for part in _split_numbered(text, *step)]
    if len(spans) == 1:
        start, end = spans[0]
        spans = [(start + s.start, start + s.end) for s in split_sentences(text[start:end])]
    return Layout([(line.start, line.end) for line in entries], spans)


def _lines(text: str) -> Iterator[_Line]:
    front = _FRONT_MATTER.match(text)
    section, marker, previous_end = None, None, -1
    for match in _LINE.finditer(text, front.end() if front else 0):
        line = match[0].strip()
        indent = len(match[0]) - len(match[0].lstrip())
        start = match.start() + indent
        end = start + len(line)
        found = _SECTION.match(line[:200])
        if found and (found.end() == len(line) or found.lastgroup != "other"):
            section, start, line = found.lastgroup, start + found.end(), line[found.end() :]
        if item := _MARKER.match(line.lstrip("#* ") if line[1:2] in "#*" else line):
            # A marker may stand alone on its line, as "Step 1" often does.
            marker = "number" if item["number"] else "bullet"
            start = end - len(item.string) + item.end()
        elif _is_heading(line, _HEADING):
            continue
        if _is_heading(text[start:end], _LABEL):
            marker = None
        elif not _NOT_TEXT.fullmatch(text, start, end):
            follows = text[max(previous_end, 0) : match.start()] in ("\n", "\r\n", "\r")
            yield _Line(start, end, text[start:end], section, marker, indent, follows)
            marker, previous_end = None, match.end()


def _is_heading(line: str, pattern: re.Pattern[str]) -> bool:
    """A line such as "Mix together:" is a step, and "sugar:" the end of a wrapped one."""
    is_sentence = line[:1].islower() or (line[:1].isalpha() and _starts_with_verb(line))
    return bool(pattern.fullmatch(line)) and not is_sentence


def _starts_with_verb(text: str) -> bool:
    words = [word.lower() for word in _WORD.findall(text[:40])][:2]
    if not words or _QUANTITY.match(text):
        return False
    return words[-1 if words[0].endswith("ly") else 0] in VERB_CLASS


def _is_instruction(line: _Line) -> bool:
    """Some ingredients begin as verbs do: "Salt and pepper", "Brown sugar", "Oil for frying"."""
    words = line.text.split()
    if _QUANTITY.match(line.text) or (line.marker == "bullet" and line.section == "list"):
        return False
    if len(words) > _MOST_WORDS_IN_AN_ENTRY or line.marker == "number":
        return line.text.endswith(".") or _starts_with_verb(line.text)
    return _starts_with_verb(line.text) and (line.text.endswith(".") or "the" in words)


def _is_entry(line: _Line, *, after_entry: bool = False) -> bool:
    if line.marker == "number" or _is_instruction(line):
        return False
    is_short = len(line.text.split()) <= _MOST_WORDS_IN_AN_ENTRY
    if _QUANTITY.match(line.text):
        return is_short or not line.text.endswith(".")
    if after_entry and line.follows:
        return is_short and not line.text.endswith(".")
    return is_short and line.marker == "bullet" and not _starts_with_verb(line.text)


def _wraps(line: _Line, steps: list[_Line]) -> bool:
    """Whether a line carries on an instruction that the line above left unfinished."""
    if steps and line.follows and line.indent and line.start - steps[-1].end < line.indent + 8:
        return bool(steps[-1].marker == "number" or steps[-1].indent)
    if not steps or not line.follows or line.marker or line.start - steps[-1].end > line.indent + 4:
        return False
    return not steps[-1].text.endswith(".") and len(steps[-1].text.split()) > 6


def _is_title(first: _Line, second: _Line) -> bool:
    is_bare = not first.marker and first.text[-1].isalnum() and not second.text[0].islower()
    is_named = first.text.istitle() or not _starts_with_verb(first.text)
    return is_bare and is_named and len(first.text.split()) <= _MOST_WORDS_IN_AN_ENTRY


def _join(lines: list[_Line]) -> Iterator[Span]:
    """A marked item runs on to the next one. Other lines are steps, unless they are wrapped."""
    blocks: list[list[_Line]] = []
    for line in lines:
        head = blocks[-1][0] if blocks else line
        is_nested = head.marker == "number" and line.marker != "number"
        if blocks and line.follows and (is_nested or not line.marker):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    for block in blocks:
        is_wrapped = any(b.text[0].islower() and len(a.text) > 40 for a, b in pairwise(block))
        if block[0].marker or is_wrapped:
            yield block[0].start, block[-1].end
        else:
            yield from ((line.start, line.end) for line in block)


def _split_numbered(text: str, start: int, end: int) -> Iterator[Span]:
    """Part steps that are numbered within one line."""
    expected = 2
    for match in _NEXT_NUMBER.finditer(text, start, end):
        if int(match[1]) == expected:
            yield start, match.start() - 1
            start, expected = match.end(), expected + 1
    yield start, end
