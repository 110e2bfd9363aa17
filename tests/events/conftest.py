from pathlib import Path

import pytest

import deixis

NEWS = Path(__file__).parents[2] / "examples/news"


@pytest.fixture(scope="session")
def texts():
    """Three articles on a ferry, and two on a theft."""
    return [path.read_text("utf-8") for path in sorted(NEWS.iterdir())]


@pytest.fixture(scope="session")
def corpus(texts):
    return deixis.link_events(texts)


@pytest.fixture(scope="session")
def identity():
    """The identity of the first mention that starts with this word."""
    return lambda document, text: next(
        m.entity.identity for m in document.mentions if m.text.split()[0] == text
    )
