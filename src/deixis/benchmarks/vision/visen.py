"""The ViSen triples as the folder of corpora holds them, and the paper's choice of prepositions."""

from pathlib import Path

from deixis.benchmarks.vision.flickr import open_zip
from deixis.formats.pictures.visen import Triple, read_triples
from deixis.formats.source import Source

CORPUS = "visen_prepositions"
FILES = {
    "flickr-words": "Flickr30k.majorityhead",
    "flickr-categories": "Flickr30k.highlevelcategory",
    "coco-words": "MSCOCO.originalterm",
    "coco-categories": "MSCOCO.highlevelcategory",
}
COCO_PREPOSITIONS = (
    *("with", "on", "in", "of", "near", "at", "next to", "by", "under", "beside", "over"),
    *("behind", "inside", "underneath", "above", "in front of", "between"),
)


def load_triples(data: Path, style: str, split: str) -> list[Triple]:
    """The "train" or "test" triples of one of `FILES`."""
    name = f"R201509/{FILES[style]}.{split}"
    with open_zip(data / CORPUS / "visen_prepositions_R201509.zip") as archive:
        source = Source(archive.read(name).decode(), name, "visen")
    return [triple for _, triple in read_triples(source)]


def load_task(data: Path, style: str) -> tuple[list[Triple], list[Triple], list[str]]:
    """The training and test triples of the prepositions that the paper ranks, and those.

    They are 17 for MSCOCO, and for Flickr30k the 52 that are in both splits.
    """
    train, test = (load_triples(data, style, split) for split in ("train", "test"))
    shared = {t.preposition for t in train} & {t.preposition for t in test}
    kept = set(COCO_PREPOSITIONS) if style.startswith("coco") else shared
    train, test = ([t for t in triples if t.preposition in kept] for triples in (train, test))
    return train, test, sorted(kept)
