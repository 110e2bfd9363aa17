"""VisPro and VD-Ref: dialogues about pictures, labelled for their pronouns."""

import json
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from typing import Any
from zlib import crc32

from deixis.core import Document, Span
from deixis.formats import read
from deixis.formats.files import read_text
from deixis.text.segmentation import join_tokens


def load_vispro(data: Path, split: str) -> list[Document]:
    """VisPro's "val" or "test" dialogues."""
    corpus = read(data / f"vispro/{split}.vispro.1.1.jsonlines.gz")
    return [document.replace(scheme="vispro") for document in corpus]


def load_vdref_for_training(data: Path) -> list[Document]:
    """Half of VD-Ref's pictures, by a hash of the name, less those in VisPro's test split."""
    tested = {document.metadata["image_file"] for document in load_vispro(data, "test")}
    records = map(json.loads, read_text(data / "vdref/val.jsonlines.gz").splitlines())
    return [
        _dialogue(record)
        for record in records
        if record["image"] not in tested and crc32(record["image"].encode()) % 2
    ]


def _dialogue(record: dict[str, Any]) -> Document:
    turns = [turn["text"] for turn in record["dialog"]]
    bare = join_tokens(turns, [turn["author"] for turn in record["dialog"]])
    firsts = list(accumulate(map(len, turns), initial=0))
    chains: dict[int, set[Span]] = defaultdict(set)
    for mention in record["text_ref"]:
        first, last = (firsts[mention["sentence_id"]] + mention[end] for end in ("start", "end"))
        chains[mention["cluster_id"]].add((bare.tokens[first].start, bare.tokens[last].end))
    return Document.from_chains(
        bare.text,
        chains.values(),
        scheme="vdref",
        tokens=bare.tokens,
        segments=bare.segments,
        metadata={"image_file": record["image"]},
    )
