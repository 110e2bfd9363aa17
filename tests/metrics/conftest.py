import re

import pytest

from deixis.core import Document, Token


def _annotated(text, chains, **fields):
    """A document whose mentions are word indices, or pairs of a first and a last index."""
    words = [word.span() for word in re.finditer(r"\S+", text)]

    def span(mention):
        first, last = (mention, mention) if isinstance(mention, int) else mention
        return words[first][0], words[last][1]

    tokens = tuple(Token(*word) for word in words)
    spans = [list(map(span, chain)) for chain in chains]
    return Document.from_chains(text, spans, **{"tokens": tokens, **fields})


@pytest.fixture(scope="session")
def annotated():
    return _annotated
