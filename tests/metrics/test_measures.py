"""The array code against the metrics' definitions, written out over sets."""

from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deixis.metrics import METRICS, Comparison, Score, Settings, analyse_comparison, score_documents

pytestmark = pytest.mark.filterwarnings("ignore::deixis.core.DeixisWarning")

TEXT = "a b c d e f g h i j"
partitions = st.dictionaries(st.integers(0, 9), st.integers(0, 4)).map(
    lambda owners: [{m for m in owners if owners[m] == e} for e in sorted(set(owners.values()))]
)
corpora = st.lists(st.tuples(partitions, partitions), min_size=1, max_size=3)


def links(entities):
    return {pair for entity in entities for pair in combinations(sorted(entity), 2)}


def self_links(entity):
    return links([entity]) or {(*entity, *entity)}


def best_alignment(key, response, similarity):
    padded = response + [set()] * (len(key) - len(response))
    return max(
        sum(map(similarity, key, order, strict=False)) for order in permutations(padded, len(key))
    )


def recall_counts(key, response):
    found, mentions = set().union(*response), sum(map(len, key))
    given_links = set().union(*map(self_links, response))
    pieces = sum(len(k - found) + sum(bool(k & r) for r in response) for k in key)
    lea = sum(len(k) * len(self_links(k) & given_links) / len(self_links(k)) for k in key)
    dice = best_alignment(key, response, lambda k, r: 2 * len(k & r) / (len(k) + len(r)))
    return {
        "mentions": (sum(len(k & found) for k in key), mentions),
        "muc": (mentions - pieces, mentions - len(key)),
        "bcub": (sum(len(k & r) ** 2 / len(k) for k in key for r in response), mentions),
        "ceafm": (best_alignment(key, response, lambda k, r: len(k & r)), mentions),
        "ceafe": (dice, len(key)),
        "lea": (lea, mentions),
    }


def documents(annotated, corpus):
    return [[annotated(TEXT, pair[side]) for pair in corpus] for side in (0, 1)]


@given(corpora)
def test_counts_follow_the_definitions_and_sum_across_documents(annotated, corpus):
    scores = score_documents(*documents(annotated, corpus)).to_dict()
    counts = [(recall_counts(k, r), recall_counts(r, k)) for k, r in corpus]
    for name in counts[0][0]:
        rows = ((*recall[name], *precision[name]) for recall, precision in counts)
        expected = Score.from_counts(*map(sum, zip(*rows, strict=True)))
        assert scores[name] == pytest.approx(vars(expected))


@given(partitions, partitions)
def test_blanc_averages_the_classes_of_link_that_the_key_has(annotated, key, response):
    def classes(entities):
        return links(entities), links([set().union(*entities)]) - links(entities)

    halves = [
        Score.from_counts(len(k & r), len(k), len(k & r), len(r)).f1
        for k, r in zip(classes(key), classes(response), strict=True)
        if k
    ]
    scores = score_documents(*documents(annotated, [(key, response)]))
    assert scores["blanc"].f1 == pytest.approx(sum(halves) / max(len(halves), 1))


@given(corpora, st.booleans())
def test_exchanging_the_sides_exchanges_precision_and_recall(annotated, corpus, singletons):
    key, response = documents(annotated, corpus)
    forward = score_documents(key, response, reference="ua", singletons=singletons)
    backward = score_documents(response, key, reference="ua", singletons=singletons)
    for name in METRICS:
        assert forward[name].precision == pytest.approx(backward[name].recall)


with_repeats = st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=5), max_size=4)


@given(with_repeats, with_repeats, st.sampled_from(["conll", "corefud", "ua"]))
def test_no_count_exceeds_its_total_even_with_repeats(annotated, key, response, reference):
    counts = score_documents(*documents(annotated, [(key, response)]), reference=reference).counts
    assert (counts >= 0).all()
    assert (counts[..., ::2] <= counts[..., 1::2] + 1e-9).all()


@given(corpora)
def test_links_by_kind_and_by_distance_add_up_to_muc(annotated, corpus):
    comparison = Comparison(*documents(annotated, corpus), Settings())
    analysis = analyse_comparison(comparison)
    for table in (analysis.links_by_kind, analysis.links_by_distance):
        found = sum(tally.recall * tally.in_key for tally in table.values())
        wanted = sum(tally.in_key for tally in table.values())
        assert found / max(wanted, 1) == pytest.approx(comparison.scores()["muc"].recall)
