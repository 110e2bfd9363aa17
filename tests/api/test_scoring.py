import json

import pytest

from deixis.api.scoring import analyse, paired_test, score, stats
from deixis.core import DeixisWarning, Document, InputError
from deixis.formats import read
from deixis.metrics import METRICS

FIELDS = {"recall": "r", "precision": "p", "f1": "f1"}
# CoVal keeps another copy of a repeated mention than the official scorer does.
COVAL_DISPUTES = {"conll/TC-A-8.response", "conll/TC-A-9.response"}
# The reference drops a link to a split antecedent that comes second in a Python set.
LOST_LINK = "ua-plural/TC-PB-3.sys", "ua_split_antecedents", "blanc"


def options_of(run):
    options = {"singletons": "no_singletons" not in run}
    if run.startswith("corefud"):
        options |= {"match": run.split("_")[1], "zeros": "position" if "linear" in run else None}
    if run == "ua":
        options["split_antecedents"] = False
    return options


def is_followed(case, run, metric):
    disputed = run.startswith("coval") and case["response"] in COVAL_DISPUTES
    return not disputed and (case["response"], run, metric) != LOST_LINK


@pytest.mark.filterwarnings("ignore::deixis.core.DeixisWarning")
@pytest.mark.parametrize("folder", ["conll", "coval", "corefud", "ua-plural"])
def test_scores_agree_with_the_reference_scorers(data, folder):
    root = data / "scorer-cases"
    cases = json.loads((root / "expected.json").read_text())["cases"]
    expected, computed = {}, {}
    for case in (case for case in cases if case["key"].startswith(f"{folder}/")):
        key, response = read(root / case["key"]), read(root / case["response"])
        for run, metrics in case["scores"].items():
            scores = score(key, response, **options_of(run)).to_dict()
            for metric in (m for m in METRICS if m in metrics and is_followed(case, run, m)):
                for ours, theirs in FIELDS.items():
                    label = case["response"], run, metric, ours
                    expected[label] = metrics[metric][theirs]
                    computed[label] = scores[metric][ours] / 100
    assert len(expected) > 400
    assert computed == pytest.approx(expected, abs=1e-6)


def test_the_link_that_the_reference_loses_is_the_whole_difference(data):
    folder = data / "scorer-cases/ua-plural"
    blanc = score(folder / "TC-PB.key", folder / "TC-PB-3.sys")["blanc"].f1 / 100
    # One of six coreference links, worth two thirds, in one half of BLANC.
    assert blanc - 2 / 3 / 6 / 2 == pytest.approx(0.85512821, abs=1e-6)


def three_words(*chains):
    return Document.from_chains("a b c", [[(2 * i, 2 * i + 1) for i in chain] for chain in chains])


@pytest.mark.parametrize("response", [three_words([0, 2]), three_words()])
def test_an_empty_key_scores_zero_and_says_why(response):
    with pytest.warns(DeixisWarning, match="the key has no mentions"):
        scores = score(three_words(), response)
    assert {value for metric in METRICS for value in vars(scores[metric]).values()} == {0}


def test_singletons_have_no_links_and_their_policy_is_stated():
    scores = score(*[three_words([0], [1], [2])] * 2)
    assert [scores[metric].f1 for metric in ("muc", "bcub", "ceafe")] == [0, 100, 100]
    assert "singletons:yes" in scores.signature


@pytest.mark.parametrize("reference", ["conll", "corefud"])
def test_a_repeated_mention_counts_once_with_a_warning(reference):
    with pytest.warns(DeixisWarning, match="the response repeats the mention 'c'"):
        assert score(three_words([0, 2]), three_words([0, 2, 2]), reference=reference).conll == 100


def test_documents_may_come_from_a_generator():
    right, wrong = three_words([0, 1]), three_words([0, 1, 2])
    test = paired_test(iter([right] * 8), [wrong] * 8, iter([right] * 8))
    assert test["conll"].second == 100
    assert test["conll"].p_value < 0.05
    assert [excerpt.text for excerpt in analyse(right, wrong).spurious] == ["c"]
    assert stats(iter([right, wrong])).chain_length == 2.5


def test_what_is_not_a_document_is_refused():
    with pytest.raises(InputError, match="got a list; give a path, a corpus or documents"):
        score([[(0, 1)]], three_words())
