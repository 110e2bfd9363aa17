"""VisPro and VD-Ref: dialogues about pictures, labelled for their pronouns."""

from pathlib import Path
from zlib import crc32

from deixis.core import Document
from deixis.formats import read


def load_vispro(data: Path, split: str) -> list[Document]:
    """VisPro's "val" or "test" dialogues."""
    return list(read(data / f"vispro/{split}.vispro.1.1.jsonlines.gz", "vispro"))


def load_vdref_for_training(data: Path) -> list[Document]:
    """Half of VD-Ref's pictures, by a hash of the name, less those in VisPro's test split."""
    tested = {document.images[0].source for document in load_vispro(data, "test")}
    return [
        document
        for document in read(data / "vdref/val.jsonlines.gz", "vdref")
        if (name := document.images[0].source) not in tested and crc32(name.encode()) % 2
    ]
