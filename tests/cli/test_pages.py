import pytest

import deixis
from deixis import Document

TEXT = "Daniel phoned his sister."


def test_view_resolves_plain_text_and_resolve_writes_the_same_page(command, tmp_path):
    viewed = command("view", "--threads", 1, stdin=TEXT).stdout
    command("resolve", "--threads", 1, "-o", "result.html", stdin=TEXT)
    assert "[[14,17]]" in viewed
    assert viewed == (tmp_path / "result.html").read_text("utf-8")


@pytest.mark.filterwarnings("ignore::deixis.DeixisWarning")
def test_files_with_one_text_are_compared_and_others_are_listed(command, tmp_path):
    deixis.write(Document.from_chains(TEXT, [[(0, 6), (14, 17)]]), tmp_path / "gold.conll")
    deixis.write(Document.from_chains(TEXT, [[(0, 6)], [(14, 17)]]), tmp_path / "model.jsonl")
    deixis.write(Document("Another."), tmp_path / "other.jsonl")
    assert '"name":"gold.conll"' in command("view", "gold.conll", "model.jsonl").stdout
    assert "<title>2 documents" in command("view", "gold.conll", "other.jsonl").stdout
    forced = command("view", "gold.conll", "other.jsonl", "--compare")
    assert (forced.returncode, "give both the same words" in forced.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("view a.html -o a.html", "would replace its own input"),
        ("view a.html -o work.jsonl", "end its name in .html"),
        ("view work.jsonl missing.txt work.jsonl work.jsonl", "missing.txt: no such file"),
        ("view work.jsonl --pictures nowhere", "nowhere: no such folder"),
        ("annotate a.html -o a.conll", "end the name in .jsonl"),
        ("annotate a.html -o work.jsonl --port 0", "no annotation of the same texts"),
        ("annotate -t Hello", "say where to save"),
    ],
)
def test_mistakes_are_explained_and_change_no_file(command, tmp_path, arguments, message):
    (tmp_path / "a.html").write_text(TEXT)
    deixis.write(Document("Hours of work."), tmp_path / "work.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = command(*arguments.split())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
