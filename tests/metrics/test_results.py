import pickle

import pytest

from deixis.core import InputError
from deixis.metrics import score_documents

RIGHT, WRONG = [[0, 1], [2, 3]], [[0, 2], [1, 3]]


@pytest.fixture
def scored(annotated):
    """The scores of a response that has some documents right and the rest wrong."""

    def scores(right, wrong, **options):
        response = [annotated("a b c d", chains) for chains in [RIGHT] * right + [WRONG] * wrong]
        return score_documents([annotated("a b c d", RIGHT)] * len(response), response, **options)

    return scores


def test_the_interval_is_that_of_a_proportion_and_is_repeatable(scored):
    scores = scored(50, 50)
    assert scores.intervals()["muc"] == pytest.approx((40, 60), abs=1.5)
    assert scores.intervals(seed=3) == pickle.loads(pickle.dumps(scores)).intervals(seed=3)


def test_the_paired_test_is_the_sign_test_when_documents_count_alike(scored):
    difference = scored(10, 10).paired_test(scored(14, 6), samples=4000)["muc"]
    assert (difference.first, difference.second) == pytest.approx((50, 70))
    assert difference.p_value == pytest.approx(2 / 2**4, abs=0.02)
    assert difference.interval[0] < difference.difference < difference.interval[1]


def test_equal_responses_do_not_differ(scored):
    difference = scored(3, 3).paired_test(scored(3, 3))["conll"]
    assert (difference.difference, difference.interval, difference.p_value) == (0, (0, 0), 1)


def test_resampling_refuses_one_document_and_unlike_settings(scored):
    with pytest.raises(InputError, match="two or more"):
        scored(1, 0).intervals()
    with pytest.raises(InputError, match="same key and settings"):
        scored(2, 0).paired_test(scored(2, 0, singletons=False))


def test_the_signature_records_settings_and_sampling(scored):
    signature = scored(1, 1, singletons=False).to_dict(bootstrap=10, seed=4)["signature"]
    assert signature.startswith("reference:conll|singletons:no|match:exact|zeros:position|")
    assert signature.endswith("|samples:10|seed:4")
