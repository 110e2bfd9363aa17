"""What goes into a page, checked without a browser."""

import base64
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image as Pillow

import deixis
from deixis.api.pages import page
from deixis.core import Corpus, DeixisWarning, Document, Image, InputError, Segment
from deixis.view.blocks import cut_blocks
from deixis.view.comparison import align, compared_sheet
from deixis.view.pictures import with_picture
from deixis.view.sheets import make_layer


def sheets(html):
    return json.loads(re.search(r'id="data">(.*?)</script>', html, re.DOTALL)[1])["sheets"]


def blocks(document, marked=(), longest=2000):
    found = cut_blocks(document, marked, longest)
    return [(document.text[b.start : b.end], b.speaker or b.step) for b in found]


@given(st.text("ab .🙂\n\r\u2028"), st.lists(st.tuples(*[st.integers(0, 12)] * 2), max_size=4))
def test_blocks_hold_every_letter_once_whatever_the_segments(text, spans):
    segments = tuple(Segment(*sorted(span)) for span in spans if max(span) <= len(text))
    found = blocks(Document(text, segments=segments), longest=3)
    assert "".join("".join(words for words, _ in found).split()) == "".join(text.split())


def test_wrapped_lines_flow_and_paragraphs_part():
    first = "It was a long way to the harbour and\nthe rain did not stop. We walked on."
    assert blocks(Document(f"{first}\n\nThen it did.")) == [(first, None), ("Then it did.", None)]


def test_a_speakers_name_moves_aside_unless_it_is_a_mention():
    chat = Document("Ana: Hello.\nBen: Hello.")
    assert blocks(chat, marked=[12]) == [("Hello.", "Ana"), ("Ben: Hello.", "Ben")]


def test_text_with_no_breaks_is_still_cut():
    assert max(len(words) for words, _ in blocks(Document("x" * 20_000 + " y" * 9000))) < 5100


def test_one_wrong_split_is_one_difference(samples):
    whole, split = "[A|a] [b|a] [c|a] [d|a]", "[A|a] [b|a] [c|c] [d|c]"
    (versions,) = align({"key": [samples.bracketed(whole)], "model": [samples.bracketed(split)]})
    for layer in compared_sheet(versions).layers:
        assert [m.difference for m in layer.mentions] == [None, None, "link", None]


def test_other_texts_and_four_columns_cannot_be_compared():
    with pytest.raises(InputError, match=r"cannot compare a .* has 'Eve left.'"):
        page({"a": Document("Ana left."), "b": Document("Eve left.")})
    with pytest.raises(InputError, match="give two or three"):
        page({name: Document("Ana left.") for name in "abcd"})


def test_endless_nesting_is_refused():
    with pytest.raises(InputError, match="more than 100 mentions overlap"):
        make_layer(Document.from_chains("x" * 200, [[(0, end)] for end in range(1, 102)]))


def test_html_is_written_by_extension_and_still_read_as_text(tmp_path):
    deixis.write(Document("Hello.", metadata={"key": "private"}), tmp_path / "OUT.HTML")
    (document,) = deixis.read(tmp_path / "OUT.HTML")
    assert document.text.startswith("<!doctype html>")
    assert sheets(document.text)[0]["text"] == "Hello."
    assert "private" not in document.text


def test_a_native_file_is_not_taken_for_the_format_that_its_metadata_came_from(tmp_path):
    fields = {"Ingredient_with-state-change_association": []}
    deixis.write(Document("Stir.", metadata=fields), tmp_path / "result.jsonl")
    assert sheets(page(tmp_path / "result.jsonl"))[0]["text"] == "Stir."


def test_a_notebook_takes_only_so_much_and_says_so():
    assert "the first 50 of 60 documents" in Corpus((Document("Hello."),) * 60)._repr_html_()
    assert "too long for a notebook" in Document("word " * 100_000)._repr_html_()


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs/viewing.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    assert [layer["name"] for layer in sheets(names["side_by_side"])[0]["layers"]] == [
        "model",
        "mine",
    ]


def test_importing_deixis_loads_no_page_code():
    code = "import deixis, sys; print({'jinja2', 'deixis.view'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.fixture
def naming(tmp_path, samples):
    """Write a document, in a folder of its own, that names a picture."""
    (tmp_path / "inbox/below").mkdir(parents=True)
    document = samples.pictured(tmp_path)
    samples.pictured(tmp_path / "inbox/below")
    (tmp_path / "inbox/link.png").symlink_to(tmp_path / "bench.png")

    def write(source, size=(400, 300)):
        path = tmp_path / "inbox/result.jsonl"
        deixis.write(document.replace(images=(Image(0, source, *size),)), path)
        return path

    return write


@pytest.mark.parametrize(
    "source", ["{}/bench.png", "../bench.png", "link.png", "below/bench.png", "result.jsonl", "\0"]
)
def test_a_document_cannot_name_its_way_to_other_files(naming, tmp_path, source):
    with pytest.warns(DeixisWarning, match="a picture is not shown"):
        (sheet,) = sheets(page(naming(source.format(tmp_path))))
    assert (sheet["pictures"][0]["url"], sheet["pictures"][0]["width"]) == (None, 400)


def test_a_given_folder_opens_only_what_is_inside(naming, tmp_path):
    assert sheets(page(naming("below/bench.png"), pictures=tmp_path / "inbox"))[0]["pictures"][0][
        "url"
    ]
    for source in ("../bench.png", "link.png"):
        with pytest.warns(DeixisWarning, match="--pictures"):
            page(naming(source), pictures=tmp_path / "inbox")


def test_a_picture_beside_the_file_must_have_the_recorded_size(naming, tmp_path, samples):
    samples.pictured(tmp_path / "inbox")
    html = page(naming("/home/someone/bench.png"))
    assert sheets(html)[0]["pictures"][0]["url"]
    assert "someone" not in html
    with pytest.warns(DeixisWarning, match="in the size that it records"):
        page(naming("bench.png", (None, None)))


def test_only_the_caller_can_vouch_for_a_picture_and_its_metadata_stays_out(tmp_path):
    exif = Pillow.Exif()
    exif[0x010E] = "taken at home"
    Pillow.new("RGB", (30, 20)).save(path := tmp_path / "a.jpg", exif=exif, comment="private")
    document = Document("A wall.", images=(Image(0, str(path), 30, 20),))
    with pytest.warns(DeixisWarning):
        page(document)
    (picture,) = sheets(page(with_picture(document, path)))[0]["pictures"]
    data = base64.b64decode(picture["url"].partition(",")[2])
    assert Pillow.open(io.BytesIO(data)).size == (30, 20)
    assert b"taken at home" not in data
    assert b"private" not in data
