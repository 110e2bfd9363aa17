import pytest

import deixis
from deixis.dialogue import Memory


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "family.db") as opened:
        yield opened


@pytest.fixture
def talk(memory, resolver):
    """Hold a conversation of `Name: text` lines, one at a time, and return its last turn."""

    def hold(*lines, present=()):
        chat = deixis.Conversation(memory, present=present, resolver=resolver)
        return [chat.add(*line.split(": ", 1)) for line in lines][-1]

    return hold


@pytest.fixture(scope="session")
def find():
    """The resolution of a turn's first mention with these words."""
    return lambda turn, words: next(r for r in turn.resolutions if r.mention.text == words)


@pytest.fixture(scope="session")
def who(find):
    return lambda turn, words: find(turn, words).mention.entity.identity
