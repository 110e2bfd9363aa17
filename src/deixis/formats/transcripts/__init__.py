"""Formats for conversations."""

from deixis.formats.format import Format

FORMATS: tuple[Format, ...] = ()
