"""A progress bar over a known number of documents."""

from collections.abc import Iterable

from deixis.core import Document


def track(description: str, documents: Iterable[Document], total: int) -> Iterable[Document]:
    """Pass documents through, showing on standard error how many are done."""
    from rich import progress
    from rich.console import Console

    return progress.track(documents, description, total, console=Console(stderr=True))
