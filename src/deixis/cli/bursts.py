"""Cuts a pipe's documents where it falls silent, so that no result waits for a full batch."""

from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread

from deixis.core import Document

_SILENCE_SECONDS = 0.1
_READ_AHEAD = 8


def bursts(documents: Iterable[Document]) -> Iterator[Iterator[Document]]:
    """Yield runs of documents. Use each up before asking for the next."""
    queue: Queue[Document | Exception | None] = Queue(_READ_AHEAD)
    endings: list[Exception | None] = []

    def read() -> None:
        try:
            for document in documents:
                queue.put(document)
            queue.put(None)
        except Exception as error:
            queue.put(error)

    def burst(item: Document | Exception | None) -> Iterator[Document]:
        while isinstance(item, Document):
            yield item
            try:
                item = queue.get(timeout=_SILENCE_SECONDS)
            except Empty:
                return
        endings.append(item)

    Thread(target=read, daemon=True).start()
    while not endings:
        yield burst(queue.get())
    if endings[0]:
        raise endings[0]
