"""JSON Lines and Parquet: read a record at a time, and past a bad one."""

import datetime
import gzip
import json
import tracemalloc
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet as pq

from deixis.core import (
    Document,
    EntityRecord,
    FormatError,
    Image,
    LinkRecord,
    MentionRecord,
    Region,
    Segment,
    Token,
)
from deixis.formats import detect_format, files, iter_documents, read, write

GOOD = '{"id": "a", "text": "Zoë’s café"}'


def read_on(path, **options):
    errors = []
    texts = [d.text for d in iter_documents(path, on_error=errors.append, **options)]
    return texts, errors


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_lines_in_any_usual_encoding_pass_the_limit_on_a_file(
    file, monkeypatch, encoding, end, pack
):
    monkeypatch.setattr(files, "MAX_BYTES", 2**19)
    path = file("a", pack((end + (GOOD + end * 2) * 16_000).encode(encoding)))
    assert [document.text for document in read(path)] == ["Zoë’s café"] * 16_000


def test_one_line_past_the_limit_is_refused(file, refusal, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    assert "more than 1 MiB" in refusal(file("a.jsonl", f"{GOOD}\n" + "a" * 2**21)).problem


def test_joined_files_each_keep_their_byte_order_mark(file):
    assert len(read(file("a.jsonl", f"{GOOD}\n".encode("utf-8-sig") * 2))) == 2


@given(texts=st.lists(st.text(), min_size=1), escapes=st.booleans())
def test_any_text_comes_back_exactly(tmp_path_factory, texts, escapes):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text(
        "\n".join(json.dumps({"text": t}, ensure_ascii=escapes) for t in texts), "utf-8"
    )
    assert [document.text for document in read(path)] == texts


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (b'{"meta": {"id": 1}, "id": 7, "text": null}', "record '7': 'text' is not a string"),
        (b'{"id": "x", "body": ""}', "record 'x': the record has 'id', 'body' but no 'text'"),
        (b'{"id": "x", "text": "Cut short,', "record 'x': this is not valid JSON"),
        (b'{"id": "x", "text": "\\ud800"}', "record 'x': this is not valid JSON"),
        (b'{"id": "x", "text": "caf\xc3\xa9 \xff"}', "record 'x': this is not text"),
        (b'end of a line"}', "this is not valid JSON"),
    ],
    ids=range(6),
)
def test_a_bad_record_is_named_and_the_rest_go_on(file, place, bad, said):
    lines = [GOOD.encode()] * 2
    lines.insert(place, bad)
    texts, (error,) = read_on(file("a.jsonl", b"\n".join(lines)))
    assert texts == ["Zoë’s café"] * 2
    assert error.line == place + 1
    assert error.problem.startswith(said)


def test_so_is_an_item_of_an_array_and_a_file_in_a_folder(file, tmp_path):
    file("a.json", f'[{GOOD},\n{{"id": 2}},\n{GOOD}]')
    file("b.png", b"\0")
    file("c.txt", "Last")
    texts, (item, picture) = read_on(tmp_path)
    assert (len(texts), item.line, picture.path) == (3, 2, str(tmp_path / "b.png"))


def test_a_table_of_text_records(tmp_path):
    columns = {
        "id": [1, 2, 3, 4],
        "content": ["Zoë".encode(), None, b"\xff", b"Last"],
        "when": pa.array([1] * 4, pa.timestamp("ns")),
        "day": [datetime.date(2020, 1, 2)] * 4,
        "more": [{"price": Decimal("1.50"), "tags": ["a"]}] * 4,
    }
    pq.write_table(pa.table(columns), tmp_path / "part-0.parquet", row_group_size=3)
    (tmp_path / "_SUCCESS").touch()
    errors = []
    first, last = iter_documents(tmp_path, field="content", on_error=errors.append)
    assert (first.id, first.text, last.text) == ("1", "Zoë", "Last")
    assert first.metadata == {
        "id": 1,
        "when": "1970-01-01 00:00:00.000000001",
        "day": "2020-01-02",
        "more": {"price": "1.50", "tags": ["a"]},
    }
    assert [(e.line, e.problem[:10]) for e in errors] == [(2, "record '2'"), (3, "record '3'")]
    with pytest.raises(FormatError, match=r"the table has 'id', 'content'.* but no 'text'"):
        read(tmp_path)


@pytest.mark.filterwarnings("error")
def test_parquet_keeps_everything(tmp_path):
    rich = Document(
        "Ana 🙂 won",
        "a",
        "gum",
        tokens=(Token(0, 3, "NNP", -1, ("x",)),),
        segments=(Segment(0, 9, "Jo", "turn", ("# x",)),),
        images=(Image(0, "a.jpg", 4, 3),),
        regions=(Region(0, 0, (0.0, 0.5, 2.0, 2.0), "woman"),),
        mention_records=(
            MentionRecord(0, 5, ((0, 1), (2, 3)), (0, 1), "name", 0.1, regions=(0,)),
            MentionRecord(1, 5, ((6, 6),), attributes={"metadata": "b"}, head_token=0),
        ),
        entity_records=(EntityRecord(5, "Ana Li", "person", "ana"),),
        link_records=(LinkRecord(1, 0, "bridging", "part", 1.0),),
        metadata={"none": None, "big": 2**70, "attributes": [{}]},
    )
    write([rich, Document("")], tmp_path / "table", "parquet")
    assert list(read(tmp_path / "table")) == [rich, Document("")]
    mentions = pq.read_table(tmp_path / "table")["mentions"].to_pylist()
    assert mentions[0][0]["spans"] == [[0, 1], [2, 3]]
    write([], tmp_path / "empty.parquet")
    assert (detect_format(tmp_path / "empty.parquet"), len(read(tmp_path / "empty.parquet"))) == (
        "parquet",
        0,
    )


def test_a_damaged_table_and_a_table_to_a_pipe_are_refused(tmp_path, file, refusal):
    write(Document("Hi"), tmp_path / "a.parquet")
    assert "damaged" in refusal(file("b", (tmp_path / "a.parquet").read_bytes()[:-9])).problem
    with pytest.raises(FormatError, match=r"ends in \.parquet"):
        write(Document("Hi"), "-", "parquet")


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_memory_does_not_grow_with_the_file(tmp_path, name):
    path, texts = tmp_path / name, [f"{n} " + "word " * 2000 for n in range(3000)]
    if name.endswith("jsonl"):
        write(map(Document, texts), path)
    else:
        pq.write_table(pa.table({"text": texts}), path, compression="none", write_batch_size=16)
    next(iter_documents(path))
    before = pa.total_allocated_bytes()
    tracemalloc.start()
    in_arrow = max(pa.total_allocated_bytes() - before for _ in iter_documents(path))
    in_python = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert in_arrow + in_python < path.stat().st_size / 3
