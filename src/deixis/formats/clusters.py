"""The JSON lines of e2e-coref, fastcoref and VisPro.

A record has `doc_key`, `sentences` (lists of words; or `tokens`, one list), `speakers` in the same
shape, and `clusters`: lists of `[first, last]` word positions in the whole document, end included.
With only `text`, as fastcoref allows, they are character offsets, end excluded.

`predicted_clusters` is read in place of `clusters` where a record has it. With a `subtoken_map`,
the sentences and positions count word pieces, and are mapped back to words. Fields that restate the
clusters as strings are dropped. The rest become `Document.metadata`, and are written back.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any

import msgspec

from deixis.core import Document
from deixis.formats.draft import Draft
from deixis.formats.grid import Grid
from deixis.formats.json_values import Clusters, decode, encode, invalid, records
from deixis.formats.losses import Losses
from deixis.formats.source import Source

_HOLDS = ("tokens", "sentences", "speakers", "metadata")
_SPECIAL_PIECES = ("[CLS]", "[SEP]")
_NO_SPEAKER = ("-", "_", "", "[SPL]")


class _Record(msgspec.Struct):
    doc_key: str | int | None = None
    sentences: list[list[str]] | None = None
    tokens: list[str] | None = None
    speakers: list[list[str | int | None] | str | int | None] | None = None
    clusters: Clusters | None = None
    predicted_clusters: Clusters | None = None
    subtoken_map: list[int] | None = None
    sentence_map: list[int] | None = None
    clusters_strings: Any = None


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each record."""
    for line, text in records(source):
        fields = decode(text, dict[str, Any], source, line)
        # fastcoref puts words in `text` when it was given words.
        if isinstance(fields.get("text"), list):
            fields["tokens"] = fields.pop("text")
        try:
            record = msgspec.convert(fields, _Record)
        except msgspec.ValidationError as error:
            raise invalid(error, source, line) from error
        metadata = {k: v for k, v in fields.items() if k not in _Record.__struct_fields__}
        clusters = (
            record.clusters if record.predicted_clusters is None else record.predicted_clusters
        )
        try:
            document = _document(record, clusters or [], metadata)
        except ValueError as error:
            raise source.error(str(error), line) from error
        yield source.found(document, line, annotated=clusters is not None)


def _document(record: _Record, clusters: Clusters, metadata: dict[str, Any]) -> Document:
    name = None if record.doc_key is None else str(record.doc_key)
    if record.sentences is None and record.tokens is None:
        if not isinstance(text := metadata.pop("text", None), str):
            raise ValueError("the record has no 'sentences', 'tokens' or 'text'; add one")
        return Document.from_chains(text, clusters, id=name, metadata=metadata)
    sentences = [record.tokens or []] if record.sentences is None else record.sentences
    words = list(chain.from_iterable(sentences))
    for first, last in chain.from_iterable(clusters):
        if not 0 <= first <= last < len(words):
            raise ValueError(
                f"the mention [{first}, {last}] does not fit {len(words)} words; "
                "count from 0 over the whole document, end included"
            )
    speakers = _speakers(record, sentences, len(words))
    numbers = [number for number, sentence in enumerate(sentences) for _ in sentence]
    word_of: Any = range(len(words))
    if record.subtoken_map is not None:
        word_of = _dense(record.subtoken_map)
        words, numbers, speakers = _merge_pieces(
            record, words, record.sentence_map or numbers, speakers
        )
    draft = Draft()
    for _, group in groupby(zip(numbers, words, speakers, strict=True), key=lambda row: row[0]):
        rows = list(group)
        draft.add_sentence([word or "_" for _, word, _ in rows], speaker=rows[0][2])
    draft.add_plain_mentions(
        (word_of[first], word_of[last] + 1, entity)
        for entity, cluster in enumerate(clusters)
        for first, last in cluster
    )
    return draft.finish(id=name, metadata=metadata)


def _speakers(record: _Record, sentences: list[list[str]], size: int) -> list[str | None]:
    """A speaker for each word, from one for each word or one for each sentence."""
    given = record.speakers or [None] * size
    flat = [name for item in given for name in (item if isinstance(item, list) else [item])]
    if len(flat) != size and len(flat) == len(sentences):
        flat = [name for name, sentence in zip(flat, sentences, strict=True) for _ in sentence]
    if len(flat) != size:
        raise ValueError(f"{len(flat)} speakers for {size} words; give one a word or a sentence")
    return [None if name is None or name in _NO_SPEAKER else str(name) for name in flat]


def _dense(subtoken_map: list[int]) -> list[int]:
    """Number the words that have pieces from 0, without gaps."""
    return [word for word, (_, pieces) in enumerate(groupby(subtoken_map)) for _ in pieces]


def _merge_pieces(
    record: _Record, pieces: list[str], numbers: list[int], speakers: list[str | None]
) -> tuple[list[str], list[int], list[str | None]]:
    """The words that pieces make up, with each one's sentence number and speaker."""
    subtoken_map, tokens = record.subtoken_map or [], record.tokens or []
    if not len(pieces) == len(subtoken_map) == len(numbers):
        raise ValueError(
            "subtoken_map or sentence_map does not match the sentences; give each piece an entry"
        )
    words, firsts = [], []
    for word, group in groupby(range(len(pieces)), key=subtoken_map.__getitem__):
        members = list(group)
        real = [index for index in members if pieces[index] not in _SPECIAL_PIECES] or members
        spelled = "".join(pieces[index].removeprefix("##") for index in real)
        words.append(tokens[word] if 0 <= word < len(tokens) else spelled)
        firsts.append(real[0])
    return words, [numbers[index] for index in firsts], [speakers[index] for index in firsts]


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    """Yield a line for each document."""
    for number, document in enumerate(documents, 1):
        losses.check(document, _HOLDS)
        grid = Grid(document, losses)
        grid.check_spacing()
        clusters: dict[int, list[tuple[int, int]]] = {}
        for mention in grid.mentions:
            first, stop = mention.extent
            clusters.setdefault(mention.record.entity, []).append((first, stop - 1))
        metadata = {
            k: v for k, v in document.metadata.items() if k not in _Record.__struct_fields__
        }
        if len(metadata) < len(document.metadata):
            losses.add("metadata named like its own fields")
        record = {
            "doc_key": document.id or f"document-{number}",
            "sentences": [
                grid.words[sentence.start : sentence.stop] for _, sentence in grid.sentences
            ],
            "speakers": [
                [segment.speaker or "-"] * len(sentence) for segment, sentence in grid.sentences
            ],
            "clusters": list(clusters.values()),
        }
        yield encode(record | metadata) + "\n"
