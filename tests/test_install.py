import subprocess
import venv
from pathlib import Path


def test_the_base_install_works_alone_outside_the_checkout(tmp_path):
    """The development tools hold some libraries to older versions than users get."""
    venv.create(tmp_path / "env", with_pip=True)
    tools = tmp_path / "env/bin"

    def output(tool, *arguments):
        command = [tools / tool, *arguments]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout

    output("pip", "install", Path(__file__).parents[1])
    assert b"torch" not in output("pip", "list")
    assert output("deixis", "rewrite", "--text", "Noor sold her van.") == b"Noor sold Noor's van.\n"
    examples = Path(__file__).parents[1] / "examples"
    (tmp_path / "talk.txt").write_text("Ana: My brother Bob called.\nBen: How is he?\n")
    assert b"Bob" in output("deixis", "chat", "talk.txt", "--memory", "family.db")
    assert b"transformation" in output("deixis", "recipe", examples / "pasta.md")
    assert b'"event"' in output("deixis", "events", examples / "news")
    assert b"<html" in output("deixis", "view", examples / "letter.txt")
