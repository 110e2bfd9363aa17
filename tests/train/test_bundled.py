import pytest

from deixis.benchmarks import corpora
from deixis.benchmarks.winobias import is_held_out
from deixis.train import bundled
from deixis.train.visual_dialogues import load_vdref_for_training, load_vispro


def runs(documents, length=12):
    """Every run of words, with case and punctuation set aside."""
    found = set()
    for document in documents:
        words = "".join(c if c.isalnum() else " " for c in document.text.lower()).split()
        found |= {tuple(words[i : i + length]) for i in range(len(words) - length + 1)}
    return found


@pytest.fixture(scope="module")
def training(data):
    return [text[0] for course in bundled.large(data).courses for text in course.texts]


def test_no_evaluation_document_is_trained_on(data, training):
    seen = runs(training)
    held_out = [
        *corpora.load_ontogum(data, "test"),
        *corpora.load_litbank(data, "test"),
        *corpora.load_fantasycoref(data, "long"),
    ]
    assert max(len(runs([document]) & seen) for document in held_out) < 20
    sentences = {d.text for d in corpora.load_winobias(data) if is_held_out(d)}
    assert not sentences & {document.text for document in training}


def test_vispro_test_pictures_are_left_out_of_vdref(data):
    def pictures(documents):
        return {int(d.metadata["image_file"][-16:-4]) for d in documents}

    trained = pictures(load_vdref_for_training(data))
    assert 450 < len(trained) < 560
    assert not trained & pictures(load_vispro(data, "test"))


def test_winobias_says_who_is_not_meant(training):
    sentences = [document for document in training if document.scheme == "winobias"]
    assert sum(len(document.entities) == 2 for document in sentences) > 0.95 * len(sentences)
