"""Runs documents through a model: windows are read in parallel, then linked in order.

A document is cut into parts of a few windows. Parts of many documents are read together, and
only their mentions are kept, so memory does not depend on how long any one document is.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from deixis.core import Document, Span
from deixis.linking.draft import Candidate, Draft
from deixis.linking.lexicon import Lexicon
from deixis.linking.linker import Linker
from deixis.linking.mentions import find_mentions, list_facts, with_heads
from deixis.linking.passage import read_passage
from deixis.linking.windows import Window, batch_by_length, cut_windows, pack
from deixis.runtime.interface import Backend, Column, Floats, Ints
from deixis.runtime.manifest import Manifest
from deixis.text.segmentation import segment

Job = tuple[Document, list[Span] | None]
Progress = Callable[[int], None]

_WINDOWS_PER_PART = 6
_PIECES_PER_BATCH = 512
_BATCHES_PER_STREAM = 8
# Short documents share one call to the ranker, up to this many mentions.
_SHARED_MENTIONS = 128


class _Part(NamedTuple):
    draft: Draft
    windows: list[Window]
    is_first: bool
    is_last: bool


class _Reading(NamedTuple):
    tags: list[int]
    candidates: list[Candidate]
    states: Floats
    facts: Ints


_Batches = list[tuple[list[int], Future[list[_Reading]]]]


@dataclass(frozen=True)
class Pipeline:
    """A model with its settings. It keeps no state between runs, so threads may share it."""

    manifest: Manifest
    lexicon: Lexicon
    backend: Backend
    scheme: str
    threshold: float = 0.0

    def run(self, jobs: Iterable[Job], progress: Progress | None = None) -> Iterator[Document]:
        """Resolve each document. `progress` is told of each stretch of characters that is done."""
        linker = self._linker()
        for parts in _share_calls(self._read_ahead(self._parts(jobs))):
            if parts[0][0].is_first:
                linker = self._linker()
            self._link(parts, linker)
            for part, _ in parts:
                if progress:
                    progress(_characters(part))
                if part.is_last:
                    yield part.draft.finish(self.manifest, self.scheme)

    def _linker(self) -> Linker:
        return Linker(self.backend, self.manifest.schemes.index(self.scheme), self.threshold)

    def _parts(self, jobs: Iterable[Job]) -> Iterator[_Part]:
        for document, given in jobs:
            draft = Draft(read_passage(segment(document), self.lexicon), given)
            windows = cut_windows(draft.passage, self.manifest.window)
            is_first, is_last = True, False
            while not is_last:
                some = list(islice(windows, _WINDOWS_PER_PART))
                is_last = not some or some[-1].stop == len(draft.passage)
                yield _Part(draft, some, is_first, is_last)
                is_first = False

    def _read_ahead(self, parts: Iterator[_Part]) -> Iterator[list[tuple[_Part, list[_Reading]]]]:
        """Keep the threads on the next group of parts while the caller links this one."""
        pool = ThreadPoolExecutor(self.backend.streams)
        waiting: list[tuple[list[_Part], _Batches]] = []
        try:
            try:
                for group in _groups(
                    parts, _PIECES_PER_BATCH * _BATCHES_PER_STREAM * self.backend.streams
                ):
                    waiting.append((group, self._submit(group, pool)))
                    if len(waiting) > 1:
                        yield _collect(*waiting.pop(0))
            except Exception:
                # Bad input further on must not cost the results before it.
                yield from (_collect(*entry) for entry in waiting)
                raise
            yield from (_collect(*entry) for entry in waiting)
        finally:
            pool.shutdown(cancel_futures=True)

    def _submit(self, group: list[_Part], pool: ThreadPoolExecutor) -> _Batches:
        windows = [window for part in group for window in part.windows]
        drafts = [part.draft for part in group for _ in part.windows]
        # A lone text is split across the streams too.
        pieces = min(_PIECES_PER_BATCH, sum(w.size for w in windows) // self.backend.streams)
        return [
            (
                batch,
                pool.submit(self._read, [windows[i] for i in batch], [drafts[i] for i in batch]),
            )
            for batch in batch_by_length(windows, pieces)
        ]

    def _read(self, windows: list[Window], drafts: list[Draft]) -> list[_Reading]:
        scheme = self.manifest.schemes.index(self.scheme)
        encoded = self.backend.encode(pack(windows, self.lexicon), scheme)
        readings = []
        for window, draft, states, spans, heights, tags in zip(
            windows, drafts, *encoded, strict=True
        ):
            start, passage = window.start, window.passage
            if draft.given is None:
                found = find_mentions(window, spans, heights)
                characters = [passage.characters(start + m.first, start + m.last) for m in found]
            else:
                characters, words = _given_in(window, draft.given)
                found = with_heads(words, heights)
            candidates = [
                Candidate(span, start + mention.head, mention.probability)
                for span, mention in zip(characters, found, strict=True)
            ]
            ends = np.array([mention[:3] for mention in found], np.int64).reshape(-1, 3)
            tagged = tags[: window.stop - start].tolist()
            readings.append(_Reading(tagged, candidates, states[ends], list_facts(window, found)))
        return readings

    @staticmethod
    def _link(parts: list[tuple[_Part, list[_Reading]]], linker: Linker) -> None:
        for number, (_, readings) in enumerate(parts):
            for reading in readings:
                reading.facts[:, Column.DOCUMENT] = number
        flat = [(part.draft, reading) for part, readings in parts for reading in readings]
        if not flat:
            return
        decisions = iter(
            linker.add(
                np.concatenate([reading.states for _, reading in flat]),
                np.concatenate([reading.facts for _, reading in flat]),
                [candidate.probability for _, reading in flat for candidate in reading.candidates],
            )
        )
        for draft, reading in flat:
            draft.tags += reading.tags
            draft.candidates += reading.candidates
            draft.decisions += islice(decisions, len(reading.candidates))


def _groups(parts: Iterator[_Part], pieces: int) -> Iterator[list[_Part]]:
    group: list[_Part] = []
    size = 0
    try:
        for part in parts:
            group.append(part)
            size += 1 + sum(window.size for window in part.windows)
            if size >= pieces:
                yield group
                group, size = [], 0
    except Exception:
        yield group
        raise
    yield group


def _collect(group: list[_Part], batches: _Batches) -> list[tuple[_Part, list[_Reading]]]:
    by_index = {
        i: r for batch, future in batches for i, r in zip(batch, future.result(), strict=True)
    }
    readings = (by_index[index] for index in range(len(by_index)))
    return [(part, list(islice(readings, len(part.windows)))) for part in group]


def _share_calls(
    groups: Iterable[list[tuple[_Part, list[_Reading]]]],
) -> Iterator[list[tuple[_Part, list[_Reading]]]]:
    """Put short documents together; each part of a long one goes alone."""
    for group in groups:
        shared: list[tuple[_Part, list[_Reading]]] = []
        total = 0
        for part, readings in group:
            whole = part.is_first and part.is_last
            size = sum(len(r.candidates) for r in readings) if whole else _SHARED_MENTIONS + 1
            if shared and total + size > _SHARED_MENTIONS:
                yield shared
                shared, total = [], 0
            shared.append((part, readings))
            total += size
        if shared:
            yield shared


def _edges(window: Window) -> Span:
    """The characters that a window answers for; those of a passage's windows tile its text."""
    passage = window.passage
    start = passage.characters(window.start - 1, window.start - 1)[1] if window.start else 0
    if window.stop == len(passage):
        return start, len(passage.document.text)
    return start, passage.characters(window.stop - 1, window.stop - 1)[1]


def _characters(part: _Part) -> int:
    if not part.windows:
        return len(part.draft.passage.document.text)
    return _edges(part.windows[-1])[1] - _edges(part.windows[0])[0]


def _given_in(window: Window, given: list[Span]) -> tuple[list[Span], list[tuple[int, int]]]:
    """The given spans that start in a window, as characters and as the window's words."""
    low, high = (bisect_left(given, edge, key=lambda span: span[0]) for edge in _edges(window))
    words = (window.passage.covering(*span) for span in given[low:high])
    return given[low:high], [
        (first - window.start, min(last, window.stop - 1) - window.start) for first, last in words
    ]
