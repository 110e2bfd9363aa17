"""Holds text that arrives in scraps until it makes whole sentences."""

import re

from msgspec import Struct

from deixis.core import Document, Segment
from deixis.text.segmentation import segment
from deixis.text.sentences import speaker_label, split_sentences
from deixis.text.words import split_words

# Text with no sentence end is let through at about this many characters.
_LONGEST_WAIT = 2000
_MAY_END = re.compile(r"[.!?…\n\r]")
_ENDS = re.compile(r"""([.!?…])["'”’»)\]*_]*\s*\Z|(?:\r?\n[^\S\n]*){2}\Z""")
_LOOK_BACK = 80


class Arrival(Struct):
    """The text that waits for the end of its sentence.

    Attributes:
        is_chat: Whether the first line started with `Name:`, so that such lines give speakers.
    """

    waiting: str = ""
    is_chat: bool | None = None
    speaker: str | None = None
    at_line_start: bool = True

    def take(self, text: str) -> Document | None:
        """Add text, and return the sentences that are now whole."""
        self.waiting += text
        cut = 0
        if _MAY_END.search(self.waiting, max(0, len(self.waiting) - len(text) - _LOOK_BACK)):
            cut = _last_boundary(self.waiting)
        if len(self.waiting) - cut > _LONGEST_WAIT:
            space = self.waiting.rfind(" ", len(self.waiting) - _LOOK_BACK) + 1
            cut = space or len(self.waiting)
        return self._release(cut)

    def flush(self) -> Document | None:
        """Return all that waits."""
        return self._release(len(self.waiting))

    def _release(self, cut: int) -> Document | None:
        text, self.waiting = self.waiting[:cut], self.waiting[cut:]
        if not text:
            return None
        piece, segments, end = segment(Document(text)), [], 0
        for sentence in piece.segments:
            starts_line = "\n" in text[end : sentence.start] or (self.at_line_start and not end)
            label = speaker_label(text, sentence.start, sentence.end) if starts_line else None
            self.is_chat = bool(label) if self.is_chat is None else self.is_chat
            self.speaker = (label or self.speaker) if self.is_chat else sentence.speaker
            segments.append(Segment(sentence.start, sentence.end, self.speaker))
            end = sentence.end
        self.at_line_start = "\n" in text[end:] or (self.at_line_start and not end)
        return piece.replace(segments=tuple(segments))


def _last_boundary(text: str) -> int:
    end = _ENDS.search(text, max(0, len(text) - _LOOK_BACK))
    if end and not (end[1] == "." and _is_abbreviated(text[: end.end(1)][-_LOOK_BACK:])):
        return len(text)
    sentences = split_sentences(text)
    return sentences[-1].start if len(sentences) > 1 else 0


def _is_abbreviated(text: str) -> bool:
    """Whether the last full stop belongs to a word such as "Mr.", or to an initial."""
    *_, before, last = ["", *(text[start:end] for start, end in split_words(text))]
    return last[0].isalpha() or (len(before) == 1 and before.isupper() and before != "I")
