"""A transcript of `Name: text` lines; read only.

A time may stand before the name, as chat programs export it, or after it in brackets. The name may
be in Markdown's bold, or in angle brackets as on IRC. A line with no name continues the turn.
"""

import re
from collections.abc import Iterator

from deixis.core import Document
from deixis.formats.source import Source
from deixis.formats.transcripts.turns import Said, conversation

_TIME = r"\d[\d:/.,\sT-]{2,30}(?:[APap]\.?[Mm]\.?)?"
_NAME = r"[^\W_][\w.,'’&@ -]{0,59}?"
_LINE = re.compile(
    rf"""[\s\u200e]*+ (?:[-*>]\s)? (?: [\[(]{_TIME}[\])]\s* | {_TIME}\s(?:-\s)? )?
    (?: <[@+]?(?P<nick>[\w.-]{{1,40}})>\s
      | \*{{0,2}} (?P<name>{_NAME}) \*{{0,2}} (?:\s?[\[(][^][()]{{1,40}}[\])])? \*{{0,2}}
        \s?[:：] (?:\*\*)? (?!//|\d|[()])
    )""",
    re.VERBOSE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_JOINERS = frozenset(
    {"and", "&", "de", "del", "da", "di", "van", "von", "der", "bin", "al", "la", "the"}
)


def split_line(line: str) -> Said | None:
    """A line's speaker and words, if it starts with a name."""
    line = _COLOUR.sub("", line)
    if not (match := _LINE.match(line)):
        return None
    name = (match["nick"] or match["name"]).strip()
    # "The thing is: ..." is a sentence; "ana ruiz" and "speaker 2" are labels.
    words = [word for word in name.split() if word not in _JOINERS and word[0].isalpha()]
    is_cased = not any(word[0].islower() for word in words)
    is_label = words and (is_cased or len(words) == 1 or (len(words) == 2 and name.islower()))
    return (name, line[match.end() :].strip()) if is_label else None


def read(source: Source) -> Iterator[Document]:
    """Yield the file's one conversation."""
    turns: list[tuple[str, list[str]]] = []
    heading = []
    for number, line in source.filled_lines():
        if said := split_line(line):
            turns.append((said[0], [said[1]]))
        elif turns:
            turns[-1][1].append(line.strip())
        else:
            heading.append(number)
    if heading and not turns:
        raise source.error("no line names a speaker; start each turn with 'Name: '", heading[0])
    if heading:
        source.leave_out("text before the first speaker", heading[0])
    yield conversation(((who, " ".join(lines)) for who, lines in turns), source, 1)
