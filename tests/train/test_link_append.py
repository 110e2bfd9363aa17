import json

import pytest
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import deixis

BASE = "google/flan-t5-small"
TEXT = "Ada lost her key."


@pytest.fixture
def tiny(tmp_path):
    """The real model, cut to one layer so that one sentence is learnt in seconds."""
    model = AutoModelForSeq2SeqLM.from_pretrained(BASE, num_layers=1, num_decoder_layers=1)
    model.save_pretrained(tmp_path / "tiny")
    AutoTokenizer.from_pretrained(BASE).save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny"


def test_a_checkpoint_is_fine_tuned_and_resolves(tmp_path, tiny, command, chains, monkeypatch):
    # With one thread there is one replica, and the seed fixes the run.
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    deixis.write(deixis.Document.from_chains(TEXT, [[(0, 3), (9, 12)]]), tmp_path / "gold.jsonl")
    settings = ["--epochs", 480, "--learning-rate", 0.002, "--window", 64, "--dev", "gold.jsonl"]
    result = command("train", "gold.jsonl", "--base", tiny, "-o", "model", *settings)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["dev_conll_f1"] == 100

    resolver = deixis.Resolver(tmp_path / "model")
    assert chains(resolver.resolve(TEXT)) == [["Ada", "her"]]
    assert resolver.resolve(TEXT).rewrite() == "Ada lost Ada's key."
    assert resolver.stream().feed(TEXT)[0].antecedent.text == "Ada"
    with pytest.raises(deixis.InputError, match="gives no scores"):
        deixis.Resolver(tmp_path / "model", threshold=0.5)
