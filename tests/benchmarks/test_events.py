import pytest

import deixis
from deixis.benchmarks.evaluation import evaluate
from deixis.benchmarks.events import corpora
from deixis.benchmarks.events.scoring import in_parts, pooled, with_events


@pytest.fixture(scope="module")
def dev(data):
    return corpora.load_ecbplus(data, "dev")


def test_ecbplus_has_its_published_counts_and_no_urls(dev):
    identities = [mention.entity.identity for document in dev for mention in document.mentions]
    assert (len(identities), len(set(identities))) == (1245, 409)
    assert not any(document.text.startswith("http") for document in dev)


def test_a_model_sees_no_name_and_no_label(dev):
    seen = corpora.unlabelled(dev[0])
    assert (seen.id, seen.metadata, seen.mentions, seen.entities) == (None, {}, (), ())


def test_parts_sum_to_the_pooled_score():
    def side(*identities):
        return [
            with_events(deixis.Document("a b", id=str(i)), {(0, 1): pair[0], (2, 3): pair[1]})
            for i, pair in enumerate(identities)
        ]

    key, response = side("ab", "ac", "dd", "ef"), side("xx", "xy", "zw", "vw")
    scores = in_parts(key, {"": response})[""]
    assert len(scores.counts) == 2
    assert scores.conll == pytest.approx(pooled(key, response).conll)


def test_the_bundled_model_holds_its_floor_on_gvc(data):
    assert evaluate("gvc", data)["score"] > 62
