"""Formats for events in news."""

from deixis.formats.format import Format

FORMATS: tuple[Format, ...] = ()
