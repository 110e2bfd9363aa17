"""Formats for recipes."""

from deixis.formats.format import Format

FORMATS: tuple[Format, ...] = ()
