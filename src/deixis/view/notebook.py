"""Shows documents in a notebook: the page in a frame, so that neither restyles the other."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from markupsafe import Markup

from deixis.core import Document
from deixis.view.page import render
from deixis.view.sheets import make_sheet

# A notebook stores its output, and a corpus at the end of a cell should not swell it.
MAX_CHARACTERS = 300_000
MAX_DOCUMENTS = 50

_REMEDY = 'To see it all, run deixis.write(result, "result.html").'
_FRAME = Markup(
    '<iframe title="Deixis" sandbox="allow-scripts" srcdoc="{}" style="width:100%;height:{}px;'
    'border:1px solid #8884;border-radius:8px;box-sizing:border-box;resize:vertical"></iframe>'
)


def notebook_html(documents: Sequence[Document]) -> str:
    """The first documents that fit, with a note if that is not all of them."""
    totals = accumulate(len(document.text) for document in documents[:MAX_DOCUMENTS])
    shown = documents[: len(list(takewhile(lambda total: total <= MAX_CHARACTERS, totals)))]
    if documents and not shown:
        note = f"This is too long for a notebook (over {MAX_CHARACTERS:,} characters). {_REMEDY}"
        return str(Markup("<p>{}</p>").format(note))
    note = f"These are the first {len(shown)} of {len(documents):,} documents. {_REMEDY}"
    page = render(map(make_sheet, shown), note if len(shown) < len(documents) else None)
    is_short = all(len(d.text) < 400 and not (d.images or d.link_records) for d in shown)
    return str(_FRAME.format(page, 380 if is_short and len(shown) < 2 else 600))
