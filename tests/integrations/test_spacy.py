import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin

TEXT = "Imogen packed her violin. A porter smiled at her."
CHAINS = {"coref_clusters_1": [("Imogen", 0), ("her", 2), ("her", 9)]}


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("deixis")
    return pipeline


def groups(doc):
    return {name: [(s.text, s.start) for s in group] for name, group in doc.spans.items()}


def test_spacy_finds_the_component_with_no_import_of_ours():
    code = "import spacy; print(spacy.blank('en').add_pipe('deixis').prefix)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "coref_clusters\n"


def test_chains_become_span_groups(nlp, resolver):
    doc = nlp(TEXT)
    assert groups(doc) == CHAINS
    assert doc._.deixis == resolver.resolve(TEXT)
    assert doc.spans["coref_clusters_1"].attrs == {
        "name": "Imogen",
        "scores": [mention.score for mention in doc._.deixis.chains[0].mentions],
    }


def through_docbin(nlp, doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(data).get_docs(nlp.vocab))


@pytest.mark.parametrize(
    "trip",
    [
        lambda nlp, doc: Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        through_docbin,
        lambda nlp, doc: pickle.loads(pickle.dumps(doc)),
        lambda nlp, doc: list(nlp.pipe(["", "Hi.", doc.text], n_process=2, batch_size=1))[2],
        lambda nlp, doc: pickle.loads(pickle.dumps(nlp))(doc.text),
        lambda nlp, doc: doc.copy(),
    ],
    ids=["bytes", "docbin", "pickle", "processes", "pickled pipeline", "copy"],
)
def test_chains_survive_a_round_trip(nlp, trip):
    doc = nlp(TEXT)
    back = trip(nlp, doc)
    assert groups(back) == CHAINS
    assert back.spans["coref_clusters_1"].attrs == doc.spans["coref_clusters_1"].attrs
    assert back._.deixis == doc._.deixis


@pytest.mark.filterwarnings("ignore:.*W005")
@pytest.mark.parametrize(("style", "mark"), [("dep", "<svg"), ("span", "PERSON")])
def test_displacy_draws_the_doc(nlp, style, mark):
    page = displacy.render(nlp(TEXT), style, options={"spans_key": "coref_clusters_1"})
    assert "Imogen" in page
    assert mark in page


def test_a_saved_pipeline_keeps_its_settings(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("deixis", config={"prefix": "chain", "scheme": "gum", "threshold": 0})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert (list(doc.spans), doc._.deixis.scheme) == (["chain_1"], "gum")


def test_a_mention_inside_a_token_takes_the_whole_token(nlp):
    doc = nlp(Doc(nlp.vocab, ["🙂", "Noor", "sold", "her van", "."]))
    assert groups(doc) == {"coref_clusters_1": [("Noor", 1), ("her van", 3)]}


def test_a_second_pass_replaces_only_its_own_groups(nlp):
    doc = nlp.make_doc(TEXT)
    doc.spans["coref_clusters_7"] = doc.spans["mine"] = [doc[:1]]
    assert doc._.deixis is None
    assert set(nlp(doc).spans) == {"coref_clusters_1", "mine"}
    assert doc[:3].as_doc(copy_user_data=True)._.deixis is None


@pytest.mark.parametrize("page", ["spacy", "from-fastcoref", "retrieval", "large-corpora"])
def test_the_examples_in_the_guides_run(page, tmp_path, monkeypatch):
    text = (Path(__file__).parents[2] / f"docs/{page}.md").read_text("utf-8")
    code = "\n".join(re.findall(r"(?s)```python\n(.*?)```", text))
    assert "assert " in code
    monkeypatch.chdir(tmp_path)
    exec(code, {})
