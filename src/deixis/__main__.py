"""`python -m deixis`."""

from deixis.cli.main import main

main()
