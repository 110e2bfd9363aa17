"""Loads the corpora of events. Every event has an identity, and every mention a single span."""

import csv
import json
import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from deixis.core import (
    Document,
    EntityRecord,
    FormatError,
    Image,
    MentionRecord,
    MissingExtraError,
    Span,
)
from deixis.formats import read
from deixis.formats.draft import Draft
from deixis.formats.events import ecbplus
from deixis.formats.files import read_text
from deixis.formats.source import Source

_DEV_TOPICS = (2, 5, 12, 18, 21, 23, 34, 35)
_FIRST_TEST_TOPIC = 36
_VALIDATION = {"dev": "val", "test": "test"}

# A word, the number of its sentence, and a key by which mentions point to it.
Word = tuple[str, int, object]


def load_ecbplus(data: Path, split: str, *, unchecked: bool = False) -> list[Document]:
    """ECB+ without its URLs, with the events of the checked sentences.

    `metadata` has the gold `topic` and `story`, and the spans of the `checked` sentences.

    Args:
        data: The folder of corpora.
        split: "train", "dev" or "test".
        unchecked: Keep the events of the other sentences too, which are labelled only in part.
    """
    folder = data / "ecbplus"
    checked = defaultdict(set)
    for topic, file, sentence in csv.reader(
        read_text(folder / "ECBplus_coreference_sentences.csv").splitlines()[1:]
    ):
        checked[f"{topic}_{file.strip()}"].add(int(sentence))
    documents = []
    for source in _ecbplus_files(folder / "ECB+.zip", split):
        (whole,) = ecbplus.read(source)
        name = str(whole.id)
        first = int(name.endswith("plus"))
        numbers = {offset: sentence for _, sentence, offset in _words(whole)}
        events = [e for e in _events(whole) if unchecked or numbers[e[0]] in checked[name]]
        document = _article(name, (word for word in _words(whole) if word[1] >= first), events)
        sentences = [document.segments[number - first] for number in sorted(checked[name])]
        pictures = sorted((folder / "images" / name).glob("*.[jJ][pP][gG]"))
        topic = name.partition("_")[0]
        documents.append(
            document.replace(
                images=tuple(Image(i, str(path)) for i, path in enumerate(pictures)),
                metadata={
                    "topic": topic,
                    "story": f"{topic}-{first}",
                    "checked": [(sentence.start, sentence.end) for sentence in sentences],
                },
            )
        )
    return documents


def load_gvc(data: Path, split: str) -> list[Document]:
    """The Gun Violence Corpus. Each article starts with its date."""
    return [
        _article(name, (w for w in _words(whole) if w[0] != "//n"), _events(whole)).replace(
            metadata={"story": name.split("/")[1]}
        )
        for whole in read(data / "gvc" / split / "dataset.conll", "conll")
        for name in [str(whole.id)]
    ]


def load_wec(data: Path, split: str) -> list[Document]:
    """WEC-Eng. The passage around a mention is a document."""
    passages = defaultdict(list)
    path = data / "wec-eng" / _VALIDATION[split] / "event_mentions.json.gz"
    for mention in json.loads(read_text(path)):
        positions = mention["tokens_number_context"]
        event = (positions[0], positions[-1], mention["coref_chain"])
        passages[tuple(mention["mention_context"])].append(event)
    return [
        _article(str(number), ((word, 0, i) for i, word in enumerate(words)), events)
        for number, (words, events) in enumerate(passages.items())
    ]


def load_ecbplus_meta(data: Path, split: str) -> list[Document]:
    """ECB+METAm without its URLs."""
    try:
        from pyarrow.parquet import read_table
    except ModuleNotFoundError as error:
        raise MissingExtraError("parquet") from error

    def rows(name: str, *columns: str) -> Iterator[tuple]:  # type: ignore[type-arg]
        path = _existing(data / "ecbplus-meta" / f"all_{name}.parquet")
        table = read_table(path, columns=[*columns], filters=[("split", "=", _VALIDATION[split])])
        return zip(*(table[column].to_pylist() for column in columns), strict=True)

    words, events = defaultdict(list), defaultdict(list)
    columns = ("topic/subtopic_name/doc", "sent_id", "token_id", "token")
    for name, sentence, position, word in rows("documents", *columns):
        if sentence or "plus" not in name:
            words[name].append((word, sentence, (sentence, position)))
    columns_of_mentions = ("conll_doc_key", "sent_id", "tokens_number", "coref_chain")
    for name, sentence, listed, chain, kind in rows(
        "mentions", *columns_of_mentions, "mention_type"
    ):
        if kind in ("ACT", "NEG"):
            positions = json.loads(listed)
            events[name].append(((sentence, min(positions)), (sentence, max(positions)), chain))
    return [
        _article(name, words[name], events[name]).replace(
            metadata={"story": name.rpartition("/")[0]}
        )
        for name in words
    ]


def unlabelled(document: Document) -> Document:
    """What a model may see: the words, sentences and pictures, but no name and no label."""
    return Document(
        document.text, tokens=document.tokens, segments=document.segments, images=document.images
    )


def spans_of(document: Document) -> list[Span]:
    """The spans of a document's mentions, in text order."""
    return [(mention.start, mention.end) for mention in document.mentions]


def _ecbplus_files(path: Path, split: str) -> Iterator[Source]:
    with zipfile.ZipFile(_existing(path)) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".xml")):
            topic = int(Path(name).parent.name)
            part = "test" if topic >= _FIRST_TEST_TOPIC else "dev" if topic in _DEV_TOPICS else ""
            if (part or "train") == split:
                yield Source(archive.read(name).decode(), f"{path}/{name}", "ecbplus")


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise FormatError("no such file; check the data folder", path)
    return path


def _words(document: Document) -> Iterator[Word]:
    ends = [segment.end for segment in document.segments]
    for token in document.tokens:
        yield document.text[token.start : token.end], bisect_left(ends, token.end), token.start


def _events(document: Document) -> Iterator[tuple[int, int, str]]:
    starts = {token.end: token.start for token in document.tokens}
    for mention in document.mentions:
        if mention.record.attributes.get("class", "ACTION").startswith(("ACTION", "NEG")):
            identity = mention.entity.identity or f"{document.id}/{mention.entity.id}"
            yield mention.start, starts[mention.end], identity


def _article(
    name: str, words: Iterable[Word], events: Iterable[tuple[object, object, str]]
) -> Document:
    """Join words into a document. An event gives the keys of its first and last word."""
    draft = Draft()
    kept: Sequence[Word] = list(words)
    for _, sentence in groupby(kept, lambda word: word[1]):
        draft.add_sentence([word[0] for word in sentence], separator="\n")
    tokens = {word[2]: token for word, token in zip(kept, draft.tokens, strict=True)}
    identities = {(tokens[a].start, tokens[b].end): identity for a, b, identity in events}
    numbers: dict[str, int] = {}
    for span, identity in sorted(identities.items()):
        entity = numbers.setdefault(identity, len(numbers))
        draft.entities[entity] = EntityRecord(entity, type="event", identity=identity)
        draft.mentions.append(MentionRecord(len(draft.mentions), entity, (span,)))
    return draft.finish(id=name)
