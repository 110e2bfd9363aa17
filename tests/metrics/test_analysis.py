from itertools import combinations, permutations
from statistics import fmean

import pytest

from deixis.metrics import Comparison, Settings, analyse_comparison

TEXT = "Ana saw something green that moved and she told Bo about it but he left her there"


def analysed(key, response):
    return analyse_comparison(Comparison([key], [response], Settings()))


@pytest.fixture
def analysis(annotated):
    key = annotated(TEXT, [[0, 7, 15], [(2, 3), 11], [9, 13]], id="walk")
    return analysed(key, annotated(TEXT, [[0, 7], [(2, 4), 11], [9, 15], [16]]))


def texts(groups):
    return [[excerpt.text for excerpt in group] for group in groups]


def test_each_unmatched_mention_is_missed_spurious_or_a_near_miss(analysis):
    assert texts([analysis.missed, analysis.spurious]) == [["he"], ["there"]]
    (near,) = analysis.near_misses
    assert (near.key.text, near.response.text) == ("something green", "something green that")
    assert (near.key.document, near.key.start, near.key.end) == ("walk", 8, 23)


def test_split_and_merged_entities_show_their_groups(analysis):
    assert list(map(texts, analysis.split)) == [[["Ana", "she"], ["her"]]]
    assert list(map(texts, analysis.merged)) == [[["Bo"], ["her"]]]


def test_scores_are_given_by_kind(analysis):
    recall = {kind: tally.recall for kind, tally in analysis.mentions_by_kind.items()}
    assert recall == {"name": 100, "noun": 0, "pronoun": 75}
    pronouns = analysis.links_by_kind["pronoun"]
    assert (pronouns.in_key, pronouns.in_response, pronouns.recall) == (4, 3, 25)


def test_links_are_banded_by_distance(annotated):
    text = "word " * 400
    analysis = analysed(annotated(text, [[0, 9, 19, 399]]), annotated(text, [[0, 9, 19]]))
    recall = {band: tally.recall for band, tally in analysis.links_by_distance.items()}
    assert recall == {"0-9": 100, "10-29": 100, "300+": 0}


def masi_distance(first, second):
    nesting = 1 if first == second else 2 / 3 if first < second or second < first else 1 / 3
    return 1 - len(first & second) / len(first | second) * nesting


def test_agreement_follows_its_definitions(annotated):
    first, second = [{0, 1, 2}, {3, 4}, {5}, {6, 7}], [{0, 1}, {2, 3, 4}, {5, 6}, {7}]
    agreement = analysed(annotated(TEXT, [*first, {9}]), annotated(TEXT, second)).agreement
    assert (agreement.shared_mentions, agreement.only_in_key) == (8, 1)

    labels = [[next(e for e in side if m in e) for m in range(8)] for side in (first, second)]
    by_chance = fmean(masi_distance(*pair) for pair in permutations(labels[0] + labels[1], 2))
    assert agreement.alpha == pytest.approx(
        1 - fmean(map(masi_distance, *labels, strict=True)) / by_chance
    )

    ours, theirs = ([a == b for a, b in combinations(side, 2)] for side in labels)
    observed = fmean(a == b for a, b in zip(ours, theirs, strict=True))
    expected = fmean(a == b for a in ours for b in theirs)
    assert agreement.kappa == pytest.approx((observed - expected) / (1 - expected))


def test_agreement_is_undefined_without_shared_mentions(annotated):
    agreement = analysed(annotated(TEXT, [[0, 7]]), annotated(TEXT, [])).agreement
    assert (agreement.kappa, agreement.alpha) == (None, None)
