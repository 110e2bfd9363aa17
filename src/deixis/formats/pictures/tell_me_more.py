"""Tell-me-more (Ilinykh, Zarrieß and Schlangen 2019), read only. It has no coreference labels.

`sequences.csv` is a table, parted by tabs in the release, with `seq_id`, `image_path` and the
sentences `d1` to `d5`. Each row is a document with a sentence on each line. The other named
columns become its metadata.
"""

import re
from collections.abc import Iterator

from deixis.core import Document, Image
from deixis.formats.pictures.table import table_rows
from deixis.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each description."""
    for line, row in table_rows(source, "seq_id"):
        sentences = [row.pop(name) for name in list(row) if re.fullmatch(r"d\d+", name)]
        if not sentences or "image_path" not in row:
            raise source.error("the header needs 'image_path' and 'd1'; keep the release's", line)
        text = "\n".join(filter(None, sentences))
        image = Image(0, row.pop("image_path"))
        document = Document(text, row.pop("seq_id"), images=(image,), metadata=row)
        yield source.found(document, line, annotated=False)
