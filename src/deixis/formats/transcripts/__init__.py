"""Formats for conversations. Each is read as documents whose segments are turns."""

from deixis.formats.format import Format

FORMATS: tuple[Format, ...] = (
    Format("webvtt", "transcripts.webvtt", (".vtt",), r"WEBVTT\s", annotated=False),
    Format("script", "transcripts.script", annotated=False),
    Format("messages", "transcripts.messages", annotated=False),
    Format("turns-csv", "transcripts.table", annotated=False),
)
