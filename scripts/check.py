"""Installs the development tools into `.venv`, then runs every check. Arguments go to pytest."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, install, run

WORDNET = Path("/usr/share/wordnet")
# Debian lists WordNet's lexicographer files only here, and NLTK needs the list.
LEXNAMES = Path("/usr/share/man/man5/lexnames.5WN.gz")


def install_from_debian(what: str, *packages: str) -> None:
    """Install what some tests need. On other systems, those tests are skipped."""
    if not shutil.which("apt-get"):
        print(f"There is no {what}, so its tests will be skipped.")
        return
    print(f"Installing {what} for the tests.", flush=True)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt = apt if os.geteuid() == 0 else ["sudo", *apt]
    for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *packages]):
        if subprocess.run([*apt, *arguments]).returncode:
            sys.exit(f"{what} could not be installed; install it and run this again.")


def provide_wordnet() -> None:
    """Put Debian's WordNet where the environment's NLTK looks for it."""
    if not (WORDNET / "index.sense").exists():
        install_from_debian("WordNet", "wordnet-base", "wordnet-sense-index")
    if LEXNAMES.exists():
        folder = shutil.copytree(
            WORDNET, ROOT / ".venv/nltk_data/corpora/wordnet", dirs_exist_ok=True
        )
        rows = re.findall(r"^\d\d\s+\S+", gzip.decompress(LEXNAMES.read_bytes()).decode(), re.M)
        (folder / "lexnames").write_text("".join(f"{row} 0\n" for row in rows))


os.chdir(ROOT)
install("[dev]")
if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
    install_from_debian("Chromium", "chromium")
provide_wordnet()
run("ruff", "check")
run("ruff", "format", "--check")
run("mypy")
run("lint-imports")
run("pytest", *sys.argv[1:])
