import json
import shutil
import subprocess
import sys

import pytest

import deixis
from deixis.runtime.loading import model_folder


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(model_folder("small"), tmp_path / "model")


@pytest.mark.parametrize("name", ["manifest.json", "tokenizer.json", "reader.onnx", "ranker.onnx"])
def test_a_damaged_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(deixis.ModelError, match=name):
        deixis.Resolver(folder)


def test_a_newer_model_asks_for_an_upgrade(folder):
    (folder / "manifest.json").write_text(json.dumps({"version": 99}))
    with pytest.raises(deixis.ModelError, match="upgrade"):
        deixis.Resolver(folder)


def test_large_runs_through_the_same_pipeline(chains):
    document = deixis.Resolver("large").resolve("Helena sold her boat because it leaked.")
    assert chains(document) == [["Helena", "her"], ["her boat", "it"]]


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [(["resolve", "-t", "Hi", "--model", "large"], "large"), (["train", "x", "-o", "y"], "train")],
)
def test_a_missing_extra_gives_the_install_command(arguments, extra):
    program = "import sys; sys.modules['torch'] = None; from deixis.cli.main import main; main()"
    command = [sys.executable, "-c", program, *arguments]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 2
    assert finished.stderr.endswith(f'pip install ".[{extra}]"\n')
