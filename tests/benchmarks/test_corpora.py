from collections import Counter

import pytest

from deixis.benchmarks import corpora
from deixis.core import FormatError, InputError


def counts(documents):
    """Documents, words, mentions and entities."""
    return (
        len(documents),
        sum(token.start < token.end for document in documents for token in document.tokens),
        sum(len(document.mention_records) for document in documents),
        sum(len(document.entity_records) for document in documents),
    )


@pytest.mark.parametrize(
    ("split", "size", "gum", "relations", "ontogum"),
    [
        ("train", (177, 177_410), (49_649, 25_758), (1_537, 284), (23_320, 5_311)),
        ("dev", (30, 28_119), (7_897, 3_940), (232, 33), (3_818, 857)),
        ("test", (30, 28_397), (7_927, 4_319), (241, 54), (3_581, 858)),
    ],
)
def test_gum_and_ontogum(data, split, size, gum, relations, ontogum):
    first, second = corpora.load_gum(data, split), corpora.load_ontogum(data, split)
    assert (counts(first), counts(second)) == (size + gum, size + ontogum)
    members = sum(len(entity.members) for d in first for entity in d.entity_records)
    assert (sum(len(d.link_records) for d in first), members) == relations
    assert [(d.id, d.text, d.tokens) for d in first] == [(d.id, d.text, d.tokens) for d in second]
    assert (first[0].scheme, second[0].scheme) == ("gum", "ontonotes")


def test_gum_sentences_are_its_raw_text(data):
    for document in corpora.load_gum(data, "dev"):
        for segment in document.segments:
            assert f"# text = {document.text[segment.start : segment.end]}" in segment.comments


def test_litbank(data):
    splits = [corpora.load_litbank(data, split) for split in ("train", "dev", "test")]
    assert list(map(len, splits)) == [80, 10, 10]
    assert counts([d for split in splits for d in split]) == (100, 210_532, 29_103, 7_927)
    assert {d.id for d in corpora.load_litbank(data, "test", fold=1)}.isdisjoint(
        d.id for d in splits[2]
    )


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ("dev", (20, 33_044, 5_879, 549)),
        ("test", (20, 32_011, 5_381, 557)),
        ("long", (3, 27_358, 4_586, 345)),
    ],
)
def test_fantasycoref(data, split, expected):
    assert counts(corpora.load_fantasycoref(data, split)) == expected


def test_codi_crac(data):
    corpus = [d for split in ("train", "dev", "test") for d in corpora.load_codi_crac(data, split)]
    non_referring, their_links = (
        sum(len(d.metadata.get(name, ())) for d in corpus)
        for name in ("non_referring", "non_referring_bridging")
    )
    assert counts(corpus)[:3] == (128, 94_243, 27_381 - 3_452)
    assert (non_referring, sum(len(d.links) for d in corpus) + their_links) == (3_452, 2_743)
    assert Counter(d.metadata["corpus"] for d in corpus) == {
        "AMI": 6,
        "Persuasion": 81,
        "light": 41,
    }


@pytest.mark.parametrize(
    ("split", "size", "a", "b"), [("development", 2_000, 874, 925), ("validation", 454, 187, 205)]
)
def test_gap(data, split, size, a, b):
    corpus = corpora.load_gap(data, split)
    roles = Counter(
        m.record.attributes["role"] for d in corpus for chain in d.chains for m in chain.mentions
    )
    assert (len(corpus), roles["A"], roles["B"]) == (size, a, b)


def test_winobias(data):
    corpus = corpora.load_winobias(data)
    assert counts(corpus) == (1_584, 0, 3_198, 1_584)
    assert len({document.id for document in corpus}) == 1_584
    assert corpus[-1].metadata == {"type": 2, "stereotype": "anti", "number": 396}


@pytest.mark.parametrize(
    "load",
    [corpora.load_gum, corpora.load_litbank, corpora.load_fantasycoref, corpora.load_codi_crac],
)
def test_a_wrong_split_or_folder_is_named(tmp_path, load):
    with pytest.raises(InputError, match="no split 'val'; choose from"):
        load(tmp_path, "val")
    with pytest.raises(FormatError, match=tmp_path.name):
        load(tmp_path, "dev")
