import pytest
from msgspec.structs import replace

from deixis.benchmarks.candidates import refers_to
from deixis.core import Document

TEXT = "Captain Ada Roe's aunt lost her hat"


def at(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


@pytest.mark.parametrize(
    ("chains", "expected"),
    [
        ([["Ada Roe", "her"]], True),
        ([["Captain Ada Roe's", "her"]], True),
        ([["Captain Ada Roe's aunt", "her"], ["Captain Ada Roe's"]], False),
        ([["Ada Roe", "her hat"]], False),
        ([["aunt", "her"]], False),
        ([], False),
    ],
)
def test_the_closest_mention_stands_for_a_name(chains, expected):
    result = Document.from_chains(TEXT, [map(at, chain) for chain in chains])
    assert refers_to(result, at("her"), [at("Ada Roe")]) is expected


def test_a_wider_mention_with_the_same_head_stands_for_it_too():
    result = Document.from_chains(TEXT, [[at("Captain Ada Roe"), at("her")], [at("Ada Roe")]])
    wide, narrow, pronoun = result.mention_records
    records = replace(wide, head=at("Roe")), replace(narrow, head=at("Roe")), pronoun
    assert refers_to(result.replace(mention_records=records), at("her"), [at("Ada Roe")])
