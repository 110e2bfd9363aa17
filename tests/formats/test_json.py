"""The formats that are JSON: native, text records and clusters."""

import json

import pytest

from deixis.core import Document, FormatError
from deixis.formats import detect_format, origin, read, write

# Files like this one have to open in every later release.
VERSION_1 = """{"format": "deixis", "version": 1, "documents": [
 {"text": "Ana won. She smiled.", "id": "a", "scheme": "ontonotes",
  "tokens": [{"start": 0, "end": 3, "tag": "NNP", "parent": -1, "columns": ["x"]}],
  "segments": [{"start": 0, "end": 8, "speaker": "Jo", "kind": "turn", "comments": ["# x"]}],
  "images": [{"id": 0, "source": "a.jpg", "width": 4, "height": 3}],
  "regions": [{"id": 0, "image": 0, "box": [0, 0, 2, 2], "label": "woman"}],
  "mentions": [
   {"id": 0, "entity": 5, "spans": [[0, 3]], "head": [0, 3], "kind": "name", "regions": [0],
    "minimal": [[0, 3]], "token_spans": [[0, 1]], "head_token": 0},
   {"id": 1, "entity": 5, "spans": [[9, 12]], "score": 0.5, "paraphrase": "Ana",
    "attributes": {"a": "b"}}],
  "entities": [{"id": 5, "name": "Ana Li", "type": "person", "identity": "ana", "members": []}],
  "links": [{"source": 1, "target": 0, "type": "bridging", "label": "part", "score": 1}],
  "metadata": {"year": 2020}},
 {"text": ""}
]}"""


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_version_1_opens(file, chains):
    first, second = read(file("a.json", VERSION_1))
    assert chains(first) == [["Ana", "She"]]
    assert (first.mentions[0].regions[0].label, first.links[0].label) == ("woman", "part")
    assert (second, origin(second).line) == (Document(""), 15)


def test_a_newer_version_asks_for_an_upgrade(file, refusal):
    error = refusal(file("a.jsonl", lines({"format": "deixis", "version": 2, "body": []})))
    assert "version 2" in error.problem
    assert "upgrade" in error.problem


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[[9, 12]]", "[[9, 99]]", 2, "9:99 does not fit"),
        ('{"text": ""}', '{"text": "", "colour": 1}', 15, "colour"),
        ('"score": 0.5,', '"score": 0.5', 10, "not valid JSON"),
    ],
)
def test_a_faulty_native_file_is_named_by_its_line(file, refusal, old, new, line, cause):
    error = refusal(file("a.json", VERSION_1.replace(old, new)))
    assert error.line == line
    assert cause in error.problem


def test_metadata_that_is_not_json_is_refused(tmp_path):
    with pytest.raises(FormatError, match="metadata"):
        write(Document("", metadata={"x": object()}), tmp_path / "a.jsonl")


OWN_FIELDS = {
    "id": 7,
    "version": 1,
    "format": "html",
    "tokens": 12,
    "mentions": ["@jo"],
    "clusters": [3],
    "big": 2**70,
}


@pytest.mark.parametrize("format", [None, "jsonl", "json"])
@pytest.mark.parametrize(
    "dump",
    [
        lines,
        lambda r: json.dumps([r]),
        lambda r: json.dumps([r], indent=1),
        lambda r: json.dumps(r, indent=1),
    ],
)
def test_text_records_keep_their_other_fields(file, dump, format):
    (document,) = read(file("a.json", dump({"text": "Hi\u2028you", **OWN_FIELDS})), format)
    assert document == Document("Hi\u2028you", "7", metadata=OWN_FIELDS)
    assert (origin(document).format, origin(document).annotated) == ("text-jsonl", False)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"body": "x"}', "'body' but no 'text'"),
        ('{"text": null}', "not a string"),
        ('{"text": "x', "not valid JSON"),
        ('{"text": "x", "n": NaN}', "at 'NaN}'"),
        ("3", "object"),
        ("[" * 100_000, "object"),
    ],
    ids=range(6),
)
def test_a_faulty_text_record_is_named_by_its_line(file, refusal, bad, cause):
    error = refusal(file("a.jsonl", '{"text": "ok"}\n\n' + bad))
    assert error.line == 3
    assert cause in error.problem


WORDS = [["Ana", "won"], ["She", "smiled"]]


@pytest.mark.parametrize(
    "record",
    [
        {"sentences": WORDS, "clusters": [[[0, 0], [2, 2]]]},
        {"tokens": WORDS[0] + WORDS[1], "clusters": [[[0, 0], [2, 2]]]},
        {"text": WORDS[0] + WORDS[1], "clusters": [[[0, 0], [2, 2]]]},
        {
            "text": "Ana won She smiled",
            "clusters": [[[0, 3], [8, 11]]],
            "clusters_strings": [["Ana", "She"]],
        },
        {
            "sentences": WORDS,
            "clusters": [[[1, 1], [3, 3]]],
            "predicted_clusters": [[[0, 0], [2, 2]]],
        },
        {
            "sentences": [["[CLS]", "An", "##a", "won", "She", "smile", "##d", "[SEP]"]],
            "subtoken_map": [0, 0, 0, 1, 2, 3, 3, 3],
            "sentence_map": [0, 0, 0, 0, 1, 1, 1, 1],
            "clusters": [[[1, 2], [4, 4]]],
        },
    ],
)
def test_clusters_in_each_layout(file, chains, record):
    path = file("a.jsonl", lines({"doc_key": "k", "genre": "nw", **record}))
    (document,) = read(path)
    assert detect_format(path) == "clusters"
    assert (document.id, document.text, document.metadata) == (
        "k",
        "Ana won She smiled",
        {"genre": "nw"},
    )
    assert chains(document) == [["Ana", "She"]]


@pytest.mark.parametrize("speakers", [[["A", "A"], ["B", "B"]], ["A", "A", "B", "B"], ["A", "B"]])
def test_speakers_by_word_or_by_sentence(file, speakers):
    (document,) = read(file("a.jsonlines", lines({"sentences": WORDS, "speakers": speakers})))
    assert [segment.speaker for segment in document.segments] == ["A", "B"]
    assert not origin(document).annotated


def test_a_cluster_past_the_last_word_is_refused(file, refusal):
    good, bad = ({"sentences": WORDS, "clusters": [[[0, last]]]} for last in (3, 4))
    assert "a.jsonlines:2: the mention [0, 4]" in str(
        refusal(file("a.jsonlines", lines(good, bad)))
    )
