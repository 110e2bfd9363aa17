import numpy as np
import pytest

from deixis.api.events import load_model
from deixis.api.resolver import default_resolver
from deixis.core import Document
from deixis.events.graph import _Graph, second_inputs
from deixis.events.linker import EventLinker
from deixis.events.pairs import Pairs, first_inputs


@pytest.fixture(scope="module")
def found(texts):
    linker = EventLinker(default_resolver().pipeline, load_model(None))
    return next(linker.compare([(Document(text), None) for text in texts[:3]]))[1]


@pytest.fixture(scope="module")
def pairs(found):
    return Pairs(found.mentions, found.first, found.second)


def test_no_input_depends_on_which_mention_is_first(found, pairs):
    turned = Pairs(found.mentions, found.second, found.first)
    for describe in (first_inputs, lambda some: second_inputs(some, found.chances)):
        ours, theirs = describe(pairs), describe(turned)
        assert np.allclose(ours.features, theirs.features, atol=1e-5)
        assert np.allclose(ours.traits, theirs.traits, atol=1e-5)


def test_mentions_without_any_pair_are_described(found):
    none = np.zeros(0, np.int64)
    inputs = second_inputs(Pairs(found.mentions, none, none), np.zeros(0, np.float32))
    assert inputs.texts().shape == (0, found.inputs.texts().shape[1])
    assert np.isfinite(inputs.traits).all()


def test_an_event_that_every_article_reports_has_the_louder_echo(found, pairs):
    echo = dict(zip(found.mentions.lemmas, pairs.traits["echo of same root"], strict=True))
    assert echo["sink"] > echo["strike"]


def test_a_mention_is_compared_with_the_partners_of_the_other(found):
    pairs = Pairs(found.mentions, np.array([0, 0, 1]), np.array([1, 2, 2]))
    features, _ = _Graph(pairs, np.array([0, 0, 1], np.float32)).partners()
    with_one, with_two, _ = pairs.features["sense"]
    # Mention 2 is the partner of 1, and mention 0 has none.
    both = features["sense with partners, least"][0], features["sense with partners, most"][0]
    assert both == pytest.approx(sorted([with_one, (with_one + with_two) / 2]), abs=1e-6)


def test_a_pair_is_backed_by_the_events_before_it(found):
    follows = np.flatnonzero(np.diff(found.mentions.sentence) == 0)
    a, b = follows[0], follows[-1]
    pairs = Pairs(found.mentions, np.array([a, a + 1]), np.array([b, b + 1]))
    features, _ = _Graph(pairs, np.array([1, 0], np.float32)).neighbours()
    assert (features["events before"] > 0).tolist() == [False, True]
    assert not features["events after"].any()
