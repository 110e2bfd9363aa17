"""VisPro (Yu et al. 2019), read only: the `clusters` format, with a picture for each dialogue.

The pronouns' candidates and answers stay in the metadata as `pronoun_info`. Their spans count
words over the whole dialogue, end included.
"""

from collections.abc import Iterator

from deixis.core import Document, Image
from deixis.formats import clusters
from deixis.formats.source import Source, origin


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each dialogue."""
    for document in clusters.read(source):
        line = place.line if (place := origin(document)) else 1
        if not isinstance(name := document.metadata.get("image_file"), str):
            raise source.error("the record has no 'image_file'; read it as clusters", line)
        yield source.found(document.replace(scheme="vispro", images=(Image(0, name),)), line)
