"""`page`, and what a notebook shows for a document or a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

from deixis.core import Document, InputError

Shown = Document | Iterable[Document] | str | PathLike[str]
Folders = str | PathLike[str] | Iterable[str | PathLike[str]]


def page(shown: Shown | Mapping[str, Shown], *, pictures: Folders = ()) -> str:
    """Return a self-contained HTML page.

    Args:
        shown: A document, a corpus or a file's path. A mapping from names to two or three of
            them, with the same text, is shown side by side.
        pictures: Folders from which the pictures that the documents name may be embedded.
    """
    from deixis.view.page import render
    from deixis.view.pictures import picture_folders
    from deixis.view.sheets import make_sheet

    folders = picture_folders(pictures)
    if not isinstance(shown, Mapping):
        return render(make_sheet(document, folders) for document in _documents(shown))
    from deixis.view.comparison import align, compared_sheet

    aligned = align({str(name): _documents(each) for name, each in shown.items()})
    return render(compared_sheet(versions, folders) for versions in aligned)


def display(documents: Sequence[Document]) -> str:
    """What `_repr_html_` returns."""
    from deixis.view.notebook import notebook_html

    return notebook_html(documents)


def _documents(shown: Shown) -> list[Document]:
    if isinstance(shown, str | PathLike):
        from deixis.formats import read

        return list(read(shown))
    documents = list(shown) if isinstance(shown, Iterable) else [shown]
    for document in documents:
        if not isinstance(document, Document):
            raise InputError(f"got a {type(document).__name__}; give a path, a corpus or documents")
    return documents
