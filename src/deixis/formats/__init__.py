"""Readers and writers of coreference formats."""

import gzip
from importlib import import_module
from os import PathLike
from pathlib import Path

from deixis.core import Corpus
from deixis.formats.source import Origin, Source, origin

__all__ = ["Origin", "origin", "read"]


def read(path: str | PathLike[str], format: str | None = None) -> Corpus:
    """Read a file."""
    data = Path(path).read_bytes()
    text = (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode("utf-8-sig")
    format = format or ("conll" if "begin document" in text[:30] else "corefud")
    return Corpus(
        tuple(
            import_module(f"deixis.formats.{format}").read(
                Source(text, str(path), Path(path).name, format)
            )
        )
    )
