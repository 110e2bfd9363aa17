"""Formats for events in news."""

from deixis.formats.format import Format

FORMATS: tuple[Format, ...] = (
    Format("ecbplus", "events.ecbplus", (), r"(?:<\?xml[^>]*+>\s*+)?<Document\s[^>]*doc_name="),
    Format("gvc", "events.gvc", (), r"# ?begin document[^\r\n]*+\s++\S+\.DCT[\t ]"),
)
