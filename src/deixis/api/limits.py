"""The limit on the size of a text."""

from deixis.core import InputError

MAX_CHARACTERS = 50_000_000


def check_size(characters: int, name: str) -> None:
    """Refuse a text that is too long."""
    if characters > MAX_CHARACTERS:
        raise InputError(f"{name} has more than {MAX_CHARACTERS:,} characters; split it")
