"""The checkout's virtual environment, made on first use."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str = "") -> None:
    """Install the checkout, with extras such as "[dev]"."""
    if not _TOOLS.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}")


def run(tool: str, *arguments: str) -> None:
    """Run a program from the environment, and stop if it fails."""
    if code := subprocess.run([_TOOLS / tool, *arguments]).returncode:
        sys.exit(code)
