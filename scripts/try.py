"""Installs Deixis into `.venv`, then resolves the example, or the files that you name."""

import sys

from environment import ROOT, install, run

install()
run("deixis", "resolve", *(sys.argv[1:] or [str(ROOT / "examples/letter.txt")]))
