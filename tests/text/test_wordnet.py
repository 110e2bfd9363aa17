import pytest

from deixis import ModelError
from deixis.text.wordnet import wordnet, wu_palmer


def test_wu_palmer_orders_words_by_meaning():
    try:
        wordnet()
    except ModelError as error:
        pytest.skip(str(error))
    assert wu_palmer("purchased", "buy") == wu_palmer("Zork", "zork") == 1
    assert 1 > wu_palmer("dog", "cat") > wu_palmer("dog", "election") > wu_palmer("dog", "zork")
