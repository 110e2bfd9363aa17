"""The checkout's virtual environment, made on first use."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_VERSION = (ROOT / ".python-version").read_text().strip()
_ENVIRONMENT = ROOT / ".venv"
_TOOLS = _ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str = "") -> None:
    """Install the checkout, with extras such as "[dev]"."""
    settings = _ENVIRONMENT / "pyvenv.cfg"
    if not (settings.exists() and f"= {_VERSION}." in settings.read_text()):
        subprocess.run([_python(), "-m", "venv", "--clear", _ENVIRONMENT], cwd=ROOT, check=True)
    run("python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}")


def _python() -> str:
    """An interpreter of the project's version, which need not be the default one."""
    if sys.version.startswith(f"{_VERSION}."):
        return sys.executable
    return shutil.which(f"python{_VERSION}") or sys.exit(
        f"Deixis needs Python {_VERSION}; install it, and run this again with it."
    )


def run(tool: str, *arguments: str) -> None:
    """Run a program from the environment, and stop if it fails."""
    if code := subprocess.run([_TOOLS / tool, *arguments]).returncode:
        sys.exit(code)
