"""Plain text, read only: one document, named after the file, with the text exactly as it is."""

from collections.abc import Iterator

from deixis.core import Document
from deixis.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    """Yield the file's one document."""
    yield source.found(Document(source.text, id=source.name), 1, annotated=False)
