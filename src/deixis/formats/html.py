"""A self-contained page, written only. A `.html` file that is read is plain text."""

from collections.abc import Iterable, Iterator

from deixis.core import Document
from deixis.formats.losses import Losses
from deixis.view.page import render
from deixis.view.sheets import make_sheet


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    """Yield the page. It is for looking at, not for reading back, so nothing counts as lost."""
    yield render(map(make_sheet, documents))
