"""Installs the development tools into `.venv`, then runs every check. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from environment import ROOT, install, run


def install_chromium() -> None:
    """The tests of pages drive the Chromium on PATH. Where there is none, install Debian's."""
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    if not shutil.which("apt-get"):
        print("There is no Chromium on PATH, so the browser tests will be skipped.")
        return
    print("Installing Chromium for the browser tests.", flush=True)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt = apt if os.geteuid() == 0 else ["sudo", *apt]
    for arguments in (["update"], ["install", "--yes", "--no-install-recommends", "chromium"]):
        if subprocess.run([*apt, *arguments]).returncode:
            sys.exit("Chromium could not be installed; put one on PATH and run this again.")


os.chdir(ROOT)
install_chromium()
install("[dev]")
run("ruff", "check")
run("ruff", "format", "--check")
run("mypy")
run("lint-imports")
run("pytest", *sys.argv[1:])
