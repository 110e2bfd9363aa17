"""WebVTT captions (W3C 2019); read only.

A cue is a block with a line of timings. Its speaker is in a voice tag, `<v Name>`, or else before
a colon, as Zoom writes it. Other tags are dropped. A cue with no speaker continues the turn, and so
does another by the same speaker. SubRip files are read alike.
"""

import html
import re
from collections.abc import Iterator

from deixis.core import Document
from deixis.formats.source import Source
from deixis.formats.transcripts.script import split_line
from deixis.formats.transcripts.turns import conversation

TIMING = re.compile(r"\s*[\d:]+[.,]\d+\s*-->")

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
_TAG = re.compile(r"<[^<>]*>")


def read(source: Source) -> Iterator[Document]:
    """Yield the file's one conversation."""
    turns: list[tuple[str, list[str]]] = []
    unnamed = []
    has_voices = _VOICE.search(source.text) is not None
    for number, line in _payloads(source):
        before, *voiced = _VOICE.split(line)
        labelled = None if has_voices else split_line(_plain(before))
        parts = [labelled or ("", _plain(before))]
        parts += zip(map(_plain, voiced[::2]), map(_plain, voiced[1::2]), strict=True)
        for speaker, text in parts:
            if speaker and not (turns and turns[-1][0] == speaker):
                turns.append((speaker, []))
            if text and turns:
                turns[-1][1].append(text)
            elif text:
                unnamed.append(number)
    if unnamed and not turns:
        raise source.error("no cue names a speaker; add '<v Name>' or 'Name: '", unnamed[0])
    if unnamed:
        source.leave_out("captions before the first speaker", unnamed[0])
    yield conversation(((who, " ".join(texts)) for who, texts in turns), source, 1)


def _payloads(source: Source) -> Iterator[tuple[int, str]]:
    """The lines of the cues' text. The header, notes and styles have no timings."""
    is_cue = was_cue = False
    for number, line in enumerate(source.lines(), 1):
        if TIMING.match(line):
            is_cue = was_cue = True
        elif "-->" in line:
            raise source.error("these timings are malformed; write 00:01.000 --> 00:02.000", number)
        elif not line.strip():
            is_cue = False
        elif is_cue:
            yield number, line
    if not was_cue and len(source.text.split()) > 1:
        raise source.error("there is no cue; give each a line such as 00:01.000 --> 00:02.000")


def _plain(text: str) -> str:
    return html.unescape(_TAG.sub("", text)).strip()
