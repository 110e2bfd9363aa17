from deixis.core import Document
from deixis.metrics import describe


def test_chains_are_counted_across_documents(annotated):
    first = annotated("Ana fed her old cat and it thanked her", [[0, 2, 8], [(2, 4), 6]])
    figures = describe([first, annotated("Rain fell", [[0]]), Document("No tokens, here.")])
    assert (figures.documents, figures.tokens, figures.mentions) == (3, 16, 6)
    assert (figures.chains, figures.singletons, figures.longest_chain) == (2, 1, 3)
    assert (figures.chains_per_document, figures.chain_length) == (2 / 3, 2.5)
    assert (figures.pronouns, figures.mention_length) == (3, 8 / 6)


def test_means_of_nothing_are_none():
    assert describe([Document("")]).chain_length is None
