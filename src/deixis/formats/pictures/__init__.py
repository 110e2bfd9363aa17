"""Formats for text with pictures."""

from deixis.formats.format import Format

FORMATS: tuple[Format, ...] = ()
