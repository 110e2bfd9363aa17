"""Has a teacher label text for a student, and keeps the labels so that a run can resume."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from deixis.api.resolver import Resolver
from deixis.core import Document
from deixis.formats import read, write


@dataclass(frozen=True)
class Teacher:
    """A model, the folder for its labels, and a function that shows the progress of labelling."""

    model: str
    folder: Path
    track: Callable[[Iterable[Document], int], Iterable[Document]]

    def label(self, documents: Sequence[Document], scheme: str) -> Sequence[Document]:
        """Return each document with the teacher's tags, mentions and chains."""
        key = crc32("\0".join([self.model, *(document.text for document in documents)]).encode())
        path = self.folder / f"{scheme}-{key:08x}.jsonl"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            results = Resolver(self.model, scheme=scheme).pipe(documents)
            write(self.track(results, len(documents)), path)
        return read(path).documents
