"""The corpora without a loader of their own are detected and read with their published counts."""

import json

import pytest

from deixis.core import DeixisWarning
from deixis.formats import origin, read

FRIENDS = "friends/common-ground"


def count(documents, field):
    return sum(len(getattr(document, field)) for document in documents)


@pytest.mark.parametrize(
    ("pattern", "documents", "tokens", "mentions"),
    [
        ("friends/semeval2018/*.conll", 74, 20_252, 2_429),
        (f"{FRIENDS}/all/finetune/all.finetune_119*", 160, 47_628, 1_789),
        (f"{FRIENDS}/all/test/109*", 9, 3_082, 70),
        (f"{FRIENDS}/all/test/119*", 5, 1_430, 44),
        (f"{FRIENDS}/all/test/214*", 9, 2_687, 92),
        (f"{FRIENDS}/predictions/214_all_gold*", 9, 2_687, 92),
        ("winobias/conll_format", 1_584, 21_680, 3_198),
        ("gvc/dev/*.conll", 78, 23_098, 977),
    ],
)
def test_counts(data, pattern, documents, tokens, mentions):
    (path,) = data.glob(pattern)
    corpus = read(path)
    assert (len(corpus), count(corpus, "tokens"), count(corpus, "mentions")) == (
        documents,
        tokens,
        mentions,
    )


def test_gvc_entities_keep_their_identity_across_documents(data):
    corpus = read(data / "gvc/dev/dataset.conll")
    assert len({entity.identity for document in corpus for entity in document.entities}) == 271


def test_the_friends_episode_with_an_unclosed_bracket(data, refusal):
    (path,) = data.glob(f"{FRIENDS}/all/test/224*")
    assert "'(335' is never closed" in refusal(path).problem
    with pytest.warns(DeixisWarning):
        corpus = read(path, strict=False)
    assert (len(corpus), count(corpus, "tokens")) == (11, 3_225)
    assert count(corpus, "mentions") == 73 + 68


@pytest.mark.parametrize(("split", "clusters"), [("val", 944), ("test", 953)])
def test_vispro(data, split, clusters):
    corpus = read(data / f"vispro/{split}.vispro.1.1.jsonlines.gz")
    assert (len(corpus), count(corpus, "entities")) == (500, clusters)


def test_every_scorer_case_is_detected_and_survives_its_own_format(data, file, written):
    folder = data / "scorer-cases"
    cases = json.loads((folder / "expected.json").read_text())["cases"]
    formats = {"conll": "conll", "coval": "conll", "corefud": "corefud", "ua-plural": "ua"}
    for name in {case[side] for case in cases for side in ("key", "response")}:
        corpus, format = read(folder / name), formats[name.partition("/")[0]]
        assert origin(corpus[0]).format == format, name
        if format != "ua":
            assert read(file("copy", written(corpus, format))) == corpus, name
