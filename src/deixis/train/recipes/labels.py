"""The model-labelled recipes in `labels.jsonl`, which holds offsets and none of their words.

A line names a `file` in recipes-raw and the `index` of the recipe in it, with the `crc` of its
text; the few recipes written for Deixis carry their `text` instead. A mention is `[start, end,
type, verb]` and a link `[source, target, relation]`. `verb`, `source` and `target` are places
among the mentions, and types and relations are places in `TYPES` and `NAMING + CHANGES`.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from zlib import crc32

import msgspec

from deixis.core import Document, FormatError
from deixis.formats import read
from deixis.formats.recipes.scheme import CHANGES, EVENT, NAMING, SCHEME, TYPES, Builder

_PATH = Path(__file__).with_name("labels.jsonl")


class _Labels(msgspec.Struct):
    mentions: list[tuple[int, int, int, int | None]]
    links: list[tuple[int, int, int]]
    text: str | None = None
    file: str = ""
    index: int = 0
    crc: int = 0


def model_labelled(folder: Path) -> Iterator[Document]:
    """Join the labels to the recipes in recipes-raw."""
    corpus = cache(read)
    for labels in msgspec.json.Decoder(_Labels).decode_lines(_PATH.read_bytes()):
        path = folder / labels.file
        plain = Document(labels.text) if labels.text else corpus(path)[labels.index]
        if not labels.text and crc32(plain.text.encode()) != labels.crc:
            raise FormatError(
                "this is not the version that was labelled; see docs/recipes.md", path
            )
        builder = Builder()
        for start, end, type, verb in labels.mentions:
            kind = "verb" if TYPES[type] == EVENT else "noun" if start < end else "hidden"
            attributes = {} if verb is None else {"event": str(verb)}
            builder.mention((start, end), TYPES[type], kind, attributes=attributes)  # type: ignore[arg-type]
        for source, target, relation in labels.links:
            builder.link(source, target, (NAMING + CHANGES)[relation])
        yield builder.document(plain.text, id=plain.id, scheme=SCHEME, segments=plain.segments)
