"""Installs the development tools into `.venv`, then runs every check. Needs only Python 3.11+."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
STEPS = (
    ["python", "-m", "pip", "install", "--quiet", "--editable", ".[dev]"],
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", *sys.argv[1:]],
)

if not TOOLS.exists():
    venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
for tool, *arguments in STEPS:
    print(">", tool, *arguments, flush=True)
    if code := subprocess.run([TOOLS / tool, *arguments], cwd=ROOT).returncode:
        sys.exit(code)
