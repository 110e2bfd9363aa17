import pickle

import pytest

from deixis import Document, InputError, OffsetMap, Region
from deixis.core import EntityRecord, Image, LinkRecord, MentionRecord

TEXT = "Ada fed her cat. It purred."


@pytest.fixture
def document():
    return Document.from_chains(TEXT, [[(8, 15), (17, 19)], [(0, 3), (8, 11)], [(20, 26)]])


def test_views_are_ordered_and_lead_back(document):
    assert [m.text for m in document.mentions] == ["Ada", "her cat", "her", "It", "purred"]
    assert [chain.name for chain in document.chains] == ["Ada", "her cat"]
    assert len(document.entities) == 3
    assert all(mention in mention.entity.mentions for mention in document.mentions)


def test_records_cannot_be_changed(document):
    for record, field in ((document, "text"), (document.mentions[0], "record")):
        with pytest.raises(AttributeError):
            setattr(record, field, None)


def test_documents_and_views_pickle(document):
    copy, mention = pickle.loads(pickle.dumps((document, document.mentions[2])))
    assert copy == document
    assert mention is copy.mentions[2]
    assert mention.entity.name == "Ada"


def test_links_regions_members_and_hidden_mentions():
    document = Document(
        "Mix. Bake.",
        images=(Image(0, "oven.jpg"),),
        regions=(Region(4, 0, (0, 0, 5, 5)),),
        mention_records=(
            MentionRecord(0, 0, ((3, 3),), kind="hidden", paraphrase="the dough", regions=(4,)),
            MentionRecord(1, 1, ((9, 9),), kind="hidden", paraphrase="the loaf"),
        ),
        entity_records=(EntityRecord(0), EntityRecord(1, members=(0,))),
        link_records=(LinkRecord(0, 1, "transformation"),),
    )
    (link,) = document.links
    assert (link.source.text, link.source.entity.name) == ("", "the dough")
    assert link.source.regions[0].box == (0, 0, 5, 5)
    assert link.target.entity.members == (link.source.entity,)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"text": "Ada"}, "does not fit"),
        ({"entity_records": ()}, "no entity has the id 0"),
        ({"entity_records": (EntityRecord(0),) * 2}, "share an id"),
        ({"link_records": (LinkRecord(0, 9, "bridging"),)}, "no mention has the id 9"),
    ],
)
def test_inconsistent_records_are_refused(document, changes, cause):
    with pytest.raises(InputError, match=cause):
        document.replace(**changes)


def test_offset_map():
    # "So he left" became "So the boy left".
    offsets = OffsetMap(new=((3, 10),), old=((3, 5),))
    assert [offsets[i] for i in (0, 3, 9, 10, 11, 15)] == [0, 3, 3, 5, 6, 10]
    assert [offsets.span(*s) for s in ((0, 3), (7, 10), (4, 6), (11, 15))] == [
        (0, 3),
        (3, 5),
        (3, 5),
        (6, 10),
    ]
