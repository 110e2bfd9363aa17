"""What a window's own words say about its mentions: their names, and who is quoted."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deixis.linking.mentions import Found
from deixis.linking.passage import PARAGRAPH, QUOTE
from deixis.linking.windows import Window
from deixis.text.english import SPEECH_VERBS
from deixis.text.names import TITLES, Name, parse_name

_FARTHEST_VERB = 12
_ANOTHER = frozenset({"another", "other", "different", "second"})
_ALIASES = frozenset({"known", "nicknamed", "alias", "aka", "a.k.a.", "born", "née", "pseudonym"})
_STOPS = frozenset(".!?")


class Quotation(NamedTuple):
    """A stretch of quoted words. A long one shows in several windows, under one number.

    Attributes:
        speaker: The window's mention that a speech tag names, as in "said Tom".
        is_resumed: Whether only the sentence of a tag lies between the quotation before and this.
    """

    number: int
    paragraph: int
    start: int
    stop: int
    speaker: int | None
    is_resumed: bool


class Naming(NamedTuple):
    """A mention's name.

    Attributes:
        is_bare: Whether the name is all it has, unlike "northern Italy" or "poor Edith".
        is_alias: Whether it is brought in as a further name, as after "known as".
    """

    name: Name
    is_bare: bool
    is_alias: bool


class Cues:
    """Reads a window's words and tags around its mentions."""

    def __init__(self, window: Window, tags: Sequence[str], mentions: Sequence[Found]) -> None:
        self._window, self._tags, self._mentions = window, tags, mentions
        self._forms = window.passage.forms[window.start : window.stop]

    def name(self, mention: Found) -> Naming | None:
        """The proper nouns around a mention's head, if they alone say which one is meant."""
        first = last = mention.head
        if self._tags[first] != "NNP":
            return None
        while first > mention.first and self._is_name_part(first - 1):
            first -= 1
        while last < mention.last and (
            self._is_name_part(last + 1) or self._tags[last + 1] == "CD"
        ):
            last += 1
        before, after = self._tags[mention.first : first], self._tags[last + 1 : mention.last + 1]
        # Neither "Bank of Ghana" nor "Ada, Eve and Tom" is known by its first word.
        if "CC" in (*before[-1:], *after[:5]) or (after and after[0] in ("IN", "TO", "HYPH")):
            return None
        if first > mention.first and self._forms[first - 1].lower() in _ANOTHER:
            return None
        name = parse_name(self._forms[first : last + 1])
        is_alias = not _ALIASES.isdisjoint(self._forms[max(0, mention.first - 3) : first])
        return name and Naming(name, {*before} <= {"DT"} and {*after} <= {"POS"}, is_alias)

    def _is_name_part(self, word: int) -> bool:
        form = self._forms[word]
        return self._tags[word] == "NNP" or (
            form[0].isupper() and form.lower().rstrip(".") in TITLES
        )

    def quotations(self) -> list[Quotation]:
        words = self._window.passage.words[self._window.start : self._window.stop]
        numbers = words[:, QUOTE]
        if not numbers.any():
            return []
        edges = (np.flatnonzero(np.diff(numbers, prepend=0, append=0))).tolist()
        runs = [(a, b) for a, b in pairwise(edges) if numbers[a]]
        paragraphs = words[:, PARAGRAPH].tolist()
        offset = self._window.passage.first_word + self._window.start
        quotations, was_tagged = [], False
        for index, (start, stop) in enumerate(runs):
            # The closing mark is the word at `stop`.
            low = runs[index - 1][1] + 1 if index else 0
            high = runs[index + 1][0] if index + 1 < len(runs) else len(paragraphs)
            after = [
                w
                for w in range(stop + 1, min(high, stop + 25))
                if paragraphs[w] == paragraphs[start]
            ]
            before = [
                w for w in range(max(low, start - 40), start) if paragraphs[w] == paragraphs[start]
            ]
            speaker = self._tag_after(after, stop) if after else None
            is_resumed = (
                was_tagged and bool(before) and _STOPS.isdisjoint(self._forms[low : start - 1])
            )
            was_tagged = speaker is not None
            if speaker is None and before and not is_resumed:
                speaker = self._tag_before(before)
            place = (paragraphs[start], offset + start, offset + stop)
            quotations.append(Quotation(int(numbers[start]), *place, speaker, is_resumed))
        return quotations

    def _tag_after(self, words: list[int], closing: int) -> int | None:
        """The speaker in `said Tom` or `Tom said`, straight after a quotation."""
        words = words[self._forms[words[0]] in (",", "--", "—") :]
        if len(words) < 2 or self._forms[closing - 1] == ".":
            return None
        is_open = self._forms[closing - 1] == ","
        if not is_open and self._starts_sentence(words):
            return None
        if self._is_speech(words[0], is_open):
            return self._starting_at(words[1])
        subject = self._starting_at(words[0])
        if subject is not None:
            verbs = [w for w in words if w > self._mentions[subject].head][:3]
            if any(self._is_speech(verb, is_open) for verb in verbs):
                return subject
        return None

    def _starts_sentence(self, words: list[int]) -> bool:
        """A capital says so, unless a name or "I" has it; then a quotation must follow."""
        first = self._forms[words[0]]
        if self._tags[words[0]] == "NNP" or first == "I":
            return (
                _STOPS.isdisjoint(self._forms[w] for w in words) and self._forms[words[-1]] in ",:"
            )
        return first[0].isupper()

    def _tag_before(self, words: list[int]) -> int | None:
        """The subject of the clause that leads into a quotation, as in `Tom rose and said,`."""
        if self._forms[words[-1]] not in (",", ":", "--", "—") and not self._is_speech(
            words[-1], False
        ):
            return None
        stops = [w for w in words if self._forms[w] in (".", "!", "?", ";")]
        words = [w for w in words if not stops or w > stops[-1]]
        verb = next(
            (w for w in words[: -_FARTHEST_VERB - 1 : -1] if self._is_speech(w, False)), None
        )
        if verb is None:
            return None
        subjects = [
            index
            for index, mention in enumerate(self._mentions)
            if words[0] <= mention.first and mention.last < verb and self._is_subject(mention)
        ]
        if not subjects:
            return self._starting_at(verb + 1)
        # Of nested mentions that end together, the outer one is the subject.
        return max(subjects, key=lambda i: (self._mentions[i].last, -i))

    def _is_subject(self, mention: Found) -> bool:
        following = [
            t for t in self._tags[mention.last + 1 : mention.last + 4] if t not in ("RB", ",")
        ]
        return bool(following) and following[0] in ("VBD", "VBZ", "VBP", "MD")

    def _is_speech(self, word: int, any_verb: bool) -> bool:
        return self._forms[word].lower() in SPEECH_VERBS or (any_verb and self._tags[word] == "VBD")

    def _starting_at(self, word: int) -> int | None:
        return next((i for i, mention in enumerate(self._mentions) if mention.first == word), None)
