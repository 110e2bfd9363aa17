"""Installs the development tools into `.venv`, then runs every check. Arguments go to pytest."""

import os
import sys

from environment import ROOT, install, run

os.chdir(ROOT)
install("[dev]")
run("ruff", "check")
run("ruff", "format", "--check")
run("mypy")
run("lint-imports")
run("pytest", *sys.argv[1:])
