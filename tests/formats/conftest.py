import io
import warnings

import pytest

from deixis.core import DeixisWarning, FormatError
from deixis.formats import read, write_stream


@pytest.fixture
def file(tmp_path):
    """Make a file in a scratch folder."""

    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


@pytest.fixture
def refusal():
    """The error with which reading a path fails, checked to be one line with a remedy."""

    def refuse(path, format=None):
        with pytest.raises(FormatError) as caught:
            read(path, format)
        assert "\n" not in str(caught.value)
        assert "; " in caught.value.problem
        return caught.value

    return refuse


@pytest.fixture
def written():
    """The text of documents in a format, whatever it cannot hold."""

    def write(documents, format):
        stream = io.StringIO()
        with warnings.catch_warnings(action="ignore", category=DeixisWarning):
            write_stream(documents, stream, format)
        return stream.getvalue()

    return write


@pytest.fixture
def chains():
    """The words of each entity's mentions."""
    return lambda document: [[m.text for m in entity.mentions] for entity in document.entities]
