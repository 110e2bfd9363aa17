"""Reads and writes documents in the formats that `docs/formats.md` describes.

Each format's module states its rules, and is imported when a file first needs it.
"""

from deixis.formats.files import atomic_output
from deixis.formats.format import Format
from deixis.formats.reading import detect_format, iter_documents, read
from deixis.formats.registry import FORMATS
from deixis.formats.source import Origin, origin
from deixis.formats.writing import convert, output_format, write, write_stream

__all__ = [
    "FORMATS",
    "Format",
    "Origin",
    "atomic_output",
    "convert",
    "detect_format",
    "iter_documents",
    "origin",
    "output_format",
    "read",
    "write",
    "write_stream",
]
