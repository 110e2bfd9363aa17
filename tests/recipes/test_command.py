import json

import deixis
from deixis.cli.recipes.terminal import show_recipe


def test_piped_output_is_the_library_s_graph(command, pasta, pasta_path, tmp_path):
    result = command("recipe", stdin=pasta_path.read_text("utf-8"))
    (tmp_path / "out.jsonl").write_text(result.stdout, "utf-8")
    assert (deixis.read(tmp_path / "out.jsonl")[0], result.stderr) == (pasta, "")


def test_questions_are_answered_in_json(command, pasta_path):
    result = command("recipe", pasta_path, "--step", 3, "--history", "butter", "--unused")
    answers = json.loads(result.stdout)
    assert (answers["contents"], answers["unused"]) == (["butter", "onion", "tomatoes"], ["basil"])
    assert answers["history"][0]["results"] == ["melted butter"]


def test_a_saved_graph_is_exported_as_it_stands(command, pasta, tmp_path):
    corrected = pasta.replace(link_records=pasta.link_records[:3])
    deixis.write(corrected, tmp_path / "corrected.json")
    assert command("recipe", "corrected.json", "-o", "graph.MMD").returncode == 0
    assert (tmp_path / "graph.MMD").read_text("utf-8") == corrected.to_mermaid()


def test_other_text_gets_a_note(command):
    result = command("recipe", "-t", "Daniel phoned his sister.")
    assert result.returncode == 0
    assert "links" not in json.loads(result.stdout)
    assert result.stderr.startswith("deixis: note: this text gives no instructions")


def test_a_wrong_word_is_one_line(command, pasta_path):
    result = command("recipe", pasta_path, "--history", "lard")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "pasta.md: nothing in the recipe is called 'lard'" in result.stderr


def test_the_terminal_shows_what_was_omitted(pasta, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    shown = show_recipe(pasta, coarse=True)
    assert "   fry onion + [melted butter] → fried butter and onion  CuT\n" in shown
    assert "   not cover\n" in shown
    assert shown.endswith("Never used: basil\n\n")
