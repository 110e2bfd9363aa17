import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import deixis

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SHARED = Path(os.environ.get("DEIXIS_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the corpora: set DEIXIS_SHARED to the folder that holds data/")
    return SHARED


@pytest.fixture(scope="session")
def data(shared):
    return shared / "data"


@pytest.fixture
def command(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*arguments, stdin=""):
        return subprocess.run(
            [sys.executable, "-m", "deixis", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
        )

    return run


@pytest.fixture(scope="session")
def resolver():
    return deixis.Resolver()


@pytest.fixture(scope="session")
def chains():
    """The words of each chain's mentions."""
    return lambda document: [[m.text for m in chain.mentions] for chain in document.chains]
