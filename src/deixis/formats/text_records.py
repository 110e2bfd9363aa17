"""JSON Lines, or a JSON array, of objects with a `text` field; read only.

The other fields become `Document.metadata` unchanged. An `id` that is a string or a whole number
is also the document's id.
"""

from collections.abc import Iterator
from typing import Any

from deixis.core import Document
from deixis.formats.json_values import decode, records
from deixis.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each record."""
    for line, record in records(source):
        fields = decode(record, dict[str, Any], source, line)
        if "text" not in fields:
            names = ", ".join(map(repr, list(fields)[:8])) or "no fields"
            raise source.error(f"the record has {names} but no 'text'; put the text there", line)
        text, name = fields.pop("text"), fields.get("id")
        if not isinstance(text, str):
            raise source.error("'text' is not a string; give a string, or remove the record", line)
        document = Document(text, str(name) if type(name) in (str, int) else None, metadata=fields)
        yield source.found(document, line, annotated=False)
