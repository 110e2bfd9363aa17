import json

from deixis.formats import read

RECORD = '{"doc_key": "a", "sentences": [["Zoë", "said", "she"]], "clusters": [[[0, 0], [2, 2]]]}\n'
UNCLOSED = "#begin document (a)\n0\tAna\t(1\n1\tshe\t(2)\n#end document\n"


def test_the_extension_picks_the_format(command, tmp_path):
    (tmp_path / "in.jsonlines").write_text(RECORD, "utf-8")
    result = command("convert", "in.jsonlines", "out.conllu.gz")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert [m.text for m in read(tmp_path / "out.conllu.gz")[0].chains[0].mentions] == [
        "Zoë",
        "she",
    ]


def test_a_pipe_gives_utf8_json_lines_in_any_locale(command, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert json.loads(command("convert", "-", stdin=RECORD).stdout)["text"] == "Zoë said she"


def test_a_loss_is_one_warning(command, tmp_path):
    result = command("convert", "-", "-o", "out", "--to", "brat", stdin=RECORD)
    assert (
        result.stderr
        == "deixis: warning: brat cannot hold tokens, sentences; jsonl keeps everything\n"
    )
    assert (tmp_path / "out/a.txt").read_text("utf-8") == "Zoë said she"


def test_a_fault_is_one_line_and_exit_code_2_unless_lenient(command, tmp_path):
    (tmp_path / "in.conll").write_text(UNCLOSED)
    result = command("convert", "in.conll", "out.jsonl")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert result.stderr.startswith("deixis: in.conll:2: '(1' is never closed")
    assert not (tmp_path / "out.jsonl").exists()
    assert command("convert", "in.conll", "out.jsonl", "--lenient").returncode == 0
    assert len(read(tmp_path / "out.jsonl")[0].mentions) == 1


def test_an_empty_file_prints_no_message(command):
    result = command("convert", "-", stdin="\ufeff")
    assert (json.loads(result.stdout)["text"], result.stderr) == ("", "")
