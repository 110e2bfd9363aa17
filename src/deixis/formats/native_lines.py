"""Deixis's own JSON Lines: a document on each line, after `"format": "deixis", "version": 1`."""

from collections.abc import Iterable, Iterator

from deixis.core import Document
from deixis.formats.json_values import encode
from deixis.formats.losses import Losses
from deixis.formats.native import OPENING, read

__all__ = ["read", "write"]


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    """Yield a line for each document."""
    return (f"{OPENING}{encode(document).removeprefix('{')}\n" for document in documents)
