"""Mention finding, the incremental linker and rewriting."""
