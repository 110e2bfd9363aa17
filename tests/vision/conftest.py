from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def laundry():
    return Path(__file__).parents[2] / "examples/laundry.png"


@pytest.fixture(scope="session")
def with_wordnet():
    from deixis import ModelError
    from deixis.text.wordnet import wordnet

    try:
        wordnet()
    except ModelError as error:
        pytest.skip(str(error))
