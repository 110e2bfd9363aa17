"""Runs documents through a model: windows are read in parallel, then linked in order.

A document is cut into parts of a few windows, and the parts of many documents are read together.
Only a part's mentions outlive it, so the encoder's memory does not depend on a document's length.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from deixis.core import Document, Span
from deixis.linking.draft import Draft
from deixis.linking.encoding import Encoding
from deixis.linking.lexicon import Lexicon
from deixis.linking.linker import Linker
from deixis.linking.passage import read_passage
from deixis.linking.reading import Reading, read_windows
from deixis.linking.windows import Window, batch_by_length, cut_windows, pack
from deixis.runtime.interface import Backend
from deixis.runtime.manifest import Manifest
from deixis.text.language import is_foreign
from deixis.text.segmentation import segment

Job = tuple[Document, list[Span] | None]

_WINDOWS_PER_PART = 6
_BATCHES_PER_STREAM = 4
# Short documents share one call to the ranker, up to this many mentions.
_SHARED_MENTIONS = 128


@dataclass
class _Part:
    draft: Draft
    windows: list[Window]
    is_first: bool
    is_last: bool
    readings: list[Reading] = field(default_factory=list)

    @property
    def characters(self) -> int:
        if not self.windows:
            return len(self.draft.passage.document.text)
        return self.windows[-1].characters[1] - self.windows[0].characters[0]


# For each batch, the indices of its windows in a group of parts, and a call that gives its result.
_Batches = list[tuple[list[int], Callable[[], list[Reading]]]]


@dataclass(frozen=True)
class Pipeline:
    """A model with its settings. It keeps no state between runs, so threads may share it.

    Attributes:
        sharers: How many runs go on at once, each of which takes its part of the cores.
    """

    manifest: Manifest
    lexicon: Lexicon
    backend: Backend
    scheme: str
    threshold: float = 0.0
    sharers: int = 1

    def run(
        self, jobs: Iterable[Job], progress: Callable[[int], None] | None = None
    ) -> Iterator[Document]:
        """Resolve each document. `progress` is told of each stretch of characters that is done."""
        for draft in self._drafts(jobs, progress, keep_words=False):
            yield draft.finish(self.manifest, self.scheme)

    def encode(
        self, jobs: Iterable[Job], progress: Callable[[int], None] | None = None
    ) -> Iterator[Encoding]:
        """Resolve as `run` does, and keep word states. An empty list of spans skips linking."""
        for draft in self._drafts(jobs, progress, keep_words=True):
            document = draft.finish(self.manifest, self.scheme)
            yield Encoding(document, draft.token_states(self.manifest.width))

    def _drafts(
        self, jobs: Iterable[Job], progress: Callable[[int], None] | None, *, keep_words: bool
    ) -> Iterator[Draft]:
        failures: list[Exception] = []
        for group in self._read_ahead(until_failure(self._parts(jobs), failures), keep_words):
            for parts in _share_calls(group):
                if parts[0].is_first:
                    linker = self.new_linker()
                _link(parts, linker)
                for part in parts:
                    if progress:
                        progress(part.characters)
                    if part.is_last:
                        yield part.draft
        if failures:
            raise failures[0]

    def new_linker(self) -> Linker:
        return Linker(self.backend, self.manifest, self.scheme_index, self.threshold)

    @property
    def _streams(self) -> int:
        return max(1, self.backend.streams // self.sharers)

    @property
    def scheme_index(self) -> int:
        return self.manifest.schemes.index(self.scheme)

    def _parts(self, jobs: Iterable[Job]) -> Iterator[_Part]:
        for document, given in jobs:
            draft = Draft(read_passage(segment(document), self.lexicon), given)
            if self.manifest.english_only and is_foreign(document.text):
                draft.decline()
            windows = cut_windows(draft.passage, self.manifest.window)
            is_first, is_last = True, False
            while not is_last:
                some = list(islice(windows, _WINDOWS_PER_PART))
                is_last = not some or some[-1].stop == len(draft.passage)
                yield _Part(draft, some, is_first, is_last)
                is_first = False

    def _read_ahead(self, parts: Iterator[_Part], keep_words: bool) -> Iterator[list[_Part]]:
        """Keep the threads on the next group of parts while the caller links this one."""
        pieces = self.backend.batch_pieces * self._streams * _BATCHES_PER_STREAM
        pool = ThreadPoolExecutor(self._streams)
        waiting: deque[tuple[list[_Part], _Batches]] = deque()
        try:
            for group in _groups(parts, pieces):
                waiting.append((group, self._submit(group, pool, keep_words)))
                if len(waiting) > 1:
                    yield _collect(*waiting.popleft())
            if waiting:
                yield _collect(*waiting.popleft())
        finally:
            pool.shutdown(cancel_futures=True)

    def _submit(self, group: list[_Part], pool: ThreadPoolExecutor, keep_words: bool) -> _Batches:
        windows = [window for part in group for window in part.windows]
        given = [part.draft.given for part in group for _ in part.windows]

        def read(batch: list[int]) -> list[Reading]:
            some = [windows[i] for i in batch]
            encoded = self.backend.encode(pack(some, self.lexicon), self.scheme_index)
            return read_windows(
                some, [given[i] for i in batch], encoded, self.manifest.tags, keep_words=keep_words
            )

        # A lone text is split across the streams too.
        share = sum(window.size for window in windows) // self._streams
        batches = list(batch_by_length(windows, min(share, self.backend.batch_pieces)))
        if len(batches) == 1 or (self.sharers > 1 and self._streams == 1):
            # A thread would be a large part of one sentence's time, and a sharer has one core.
            return [(batch, partial(read, batch)) for batch in batches]
        return [(batch, pool.submit(read, batch).result) for batch in batches]


def until_failure[Item](items: Iterable[Item], failures: list[Exception]) -> Iterator[Item]:
    """Stop at a bad input and note it, so that reading ahead costs no earlier result."""
    try:
        yield from items
    except Exception as error:
        failures.append(error)


def _groups(parts: Iterator[_Part], pieces: int) -> Iterator[list[_Part]]:
    group: list[_Part] = []
    size = 0
    for part in parts:
        group.append(part)
        size += 1 + sum(window.size for window in part.windows)
        if size >= pieces:
            yield group
            group, size = [], 0
    if group:
        yield group


def _collect(group: list[_Part], batches: _Batches) -> list[_Part]:
    by_index: dict[int, Reading] = {}
    for batch, result in batches:
        by_index.update(zip(batch, result(), strict=True))
    readings = (by_index[index] for index in range(len(by_index)))
    for part in group:
        part.readings += islice(readings, len(part.windows))
    return group


def _share_calls(group: list[_Part]) -> Iterator[list[_Part]]:
    """Put short documents together; each part of a long one goes alone."""
    shared: list[_Part] = []
    total = 0
    for part in group:
        is_whole = part.is_first and part.is_last
        size = sum(len(r.candidates) for r in part.readings) if is_whole else _SHARED_MENTIONS + 1
        if shared and total + size > _SHARED_MENTIONS:
            yield shared
            shared, total = [], 0
        shared.append(part)
        total += size
    yield shared


def _link(parts: list[_Part], linker: Linker) -> None:
    decisions = iter(linker.add(*(part.readings for part in parts)))
    for part in parts:
        for reading in part.readings:
            part.draft.add(reading, decisions)
