import errno
import io
import os
import stat

import pytest

from deixis.core import DeixisWarning, Document, FormatError, Token
from deixis.formats import atomic_output, convert, read, write, write_stream

DOCUMENT = Document.from_chains("Ana said she won", [[(0, 3), (9, 12)]], id="a")


def test_a_failure_leaves_the_old_file_and_nothing_else(file, tmp_path):
    def documents():
        yield DOCUMENT
        raise KeyboardInterrupt

    path = file("a.jsonl", "old")
    with pytest.raises(KeyboardInterrupt):
        write(documents(), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_full_disk_is_a_format_error(file, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    path = file("a.jsonl", "old")
    with pytest.raises(FormatError, match=r"a\.jsonl: .*No space left"):
        write(DOCUMENT, path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize(
    ("name", "format", "cause"),
    [
        ("absent/a.jsonl", None, "folder does not exist"),
        ("absent/a.ann", None, "folder does not exist"),
        ("a.xyz", None, "cannot tell the format"),
        ("a.txt", None, "cannot tell the format"),
        ("a", "gap", "read-only"),
        ("a.ann.gz", None, "name a folder"),
        (".", "jsonl", "cannot write it"),
    ],
)
def test_a_bad_target_is_refused(tmp_path, name, format, cause):
    with pytest.raises(FormatError, match=cause):
        write(DOCUMENT, tmp_path / name, format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("document", "name", "cause"),
    [
        (Document("a\ud800"), "a.jsonl", "cannot be written"),
        (Document("a\ud800"), "a.conll", "cannot be written"),
        (Document("abc", tokens=(Token(0, 2), Token(1, 3))), "a.conll", "overlap"),
    ],
    ids=range(3),
)
def test_a_document_that_cannot_be_written_is_refused(tmp_path, document, name, cause):
    with pytest.raises(FormatError, match=cause):
        write(document, tmp_path / name)


def test_permissions_are_normal_for_a_new_file_and_kept_for_an_old_one(file, tmp_path):
    old, normal = file("old.jsonl", ""), file("normal", "")
    old.chmod(0o640)
    write(DOCUMENT, old)
    write(DOCUMENT, tmp_path / "new.jsonl")
    assert stat.S_IMODE(old.stat().st_mode) == 0o640
    assert (tmp_path / "new.jsonl").stat().st_mode == normal.stat().st_mode


def test_atomic_output_writes_through_a_link_and_keeps_line_ends(file, tmp_path):
    real, link = file("real.txt", "old"), tmp_path / "link.txt"
    link.symlink_to(real)
    with atomic_output(link) as output:
        output.write("é\r\nb\n")
    assert link.is_symlink()
    assert real.read_bytes() == "é\r\nb\n".encode()


def test_a_stream_gets_each_document_before_the_next_is_made():
    stream, seen = io.StringIO(), []

    def documents():
        for _ in range(3):
            seen.append(stream.getvalue().count("\n"))
            yield DOCUMENT

    write_stream(documents(), stream)
    assert seen == [0, 1, 2]


def test_one_warning_names_all_that_was_lost(tmp_path):
    documents = [DOCUMENT.replace(scheme="gum"), DOCUMENT.replace(metadata={"a": 1})] * 2
    with pytest.warns(DeixisWarning) as caught:
        write(documents, tmp_path / "a.conll")
    assert [str(warning.message) for warning in caught] == [
        "conll cannot hold the scheme, metadata; jsonl keeps everything"
    ]


def test_a_file_can_be_converted_onto_itself(tmp_path):
    path = tmp_path / "a.json"
    write(DOCUMENT, path, "jsonl")
    convert(path, path)
    assert '"documents"' in path.read_text()
    assert read(path).documents == (DOCUMENT,)
