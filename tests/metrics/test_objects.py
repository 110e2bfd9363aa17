import json

import pytest
from msgspec.structs import replace

import deixis
from deixis.api.scoring import object_based
from deixis.core import Document, Image, Region
from deixis.metrics import inconsistencies, object_chains

TEXT = "one lamp light it rug mat"


@pytest.fixture
def document():
    """The text chains are one-lamp-it and rug-mat; the boxes join lamp with light instead."""
    plain = Document.from_chains(
        TEXT, [[(0, 3), (4, 8), (15, 17)], [(9, 14)], [(18, 21), (22, 25)]], id="room"
    )
    shown = [(0,), (0,), (0, 1), (), (1,), (2,)]
    records = [replace(m, regions=r) for m, r in zip(plain.mention_records, shown, strict=True)]
    records[2] = replace(records[2], attributes={"shown": "1"})
    return plain.replace(
        images=(Image(0, "room.png"),),
        regions=tuple(Region(i, 0, (i, 0, i + 1, 1)) for i in range(3)),
        mention_records=tuple(records),
    )


def test_mentions_with_one_box_form_a_chain_and_runners_up_do_not_count(document, chains):
    derived = object_chains(document)
    assert chains(derived) == [["one", "lamp", "light"]]
    assert len(derived.mentions) == 5


def test_each_kind_of_inconsistency(document):
    found = {
        case.kind: [[mention["text"] for mention in group] for group in case.groups]
        for case in inconsistencies([document])
    }
    assert found == {
        "no box": [["one", "lamp"], ["it"]],
        "different boxes": [["rug"], ["mat"]],
        "shared box": [["one", "lamp"], ["light"]],
    }


def test_a_corpus_without_boxes_is_refused():
    with pytest.raises(deixis.InputError, match="no mention has a box"):
        object_based(Document.from_chains("a b", [[(0, 1), (2, 3)]]))


def test_score_and_stats_give_both_tables(document, command, tmp_path):
    deixis.write(document, tmp_path / "key.json")
    scores = json.loads(command("score", "key.json", "key.json", "--objects").stdout)
    assert scores["conll"] == 100
    assert scores["object_based"]["muc"]["recall"] == 50
    assert len(scores["inconsistencies"]) == 3
    text, objects = map(json.loads, command("stats", "key.json", "--objects").stdout.splitlines())
    assert (text["chains"], objects["chains"], objects["chain_length"]) == (2, 1, 3)
