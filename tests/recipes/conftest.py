from pathlib import Path

import pytest

import deixis


@pytest.fixture(scope="session")
def pasta_path():
    return Path(__file__).parents[2] / "examples" / "pasta.md"


@pytest.fixture(scope="session")
def pasta(pasta_path):
    return deixis.track(pasta_path.read_text("utf-8"))


@pytest.fixture(scope="session")
def texts():
    return lambda mentions: [mention.paraphrase or mention.text for mention in mentions]
