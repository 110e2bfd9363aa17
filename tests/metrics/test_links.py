import pytest
from hypothesis import given
from hypothesis import strategies as st

from deixis import InputError
from deixis.formats.recipes.scheme import COARSE, Builder
from deixis.metrics.links import score_links

LINKS = st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3), st.sampled_from(list(COARSE))))


def graph(links, text="abc"):
    """Two written mentions, and two hidden ones with one anchor."""
    builder = Builder()
    for span in ((0, 1), (1, 2), (3, 3), (3, 3)):
        builder.mention(span, "food")
    for link in links:
        builder.link(*link)
    return [builder.document(text)]


def test_coarse_forgives_a_label_within_its_group():
    key = graph([(0, 2, "aggregation"), (1, 2, "aggregation"), (0, 1, "identity")])
    response = graph([(0, 2, "transformation"), (1, 3, "aggregation"), (0, 1, "identity")])
    fine, coarse = (score_links(key, response, COARSE, fine=fine) for fine in (True, False))
    assert (fine["CuT"].f1, coarse["CuT"].f1, coarse["CuI"].f1) == (0, 50, 100)
    assert score_links(key, response)["all"].recall == pytest.approx(100 / 3)


@given(LINKS, LINKS)
def test_scores_count_the_links_in_common(key, response):
    score = score_links(graph(key), graph(response))["all"]
    assert score.precision == pytest.approx(100 * len(key & response) / max(len(response), 1))
    assert score.recall == pytest.approx(100 * len(key & response) / max(len(key), 1))


def test_the_texts_must_be_the_same():
    with pytest.raises(InputError, match="different texts"):
        score_links(graph([]), graph([], "xyz"))
