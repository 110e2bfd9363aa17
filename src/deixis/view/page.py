"""Puts sheets, styles and scripts into one HTML file that loads nothing."""

import base64
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from deixis.core import InputError
from deixis.formats.files import writing
from deixis.view.sheets import Sheet

# Browsers hold a string of at most 512 MiB, and the data is read as one.
MAX_BYTES = 256 * 2**20

_STATIC = Path(__file__).with_name("static")


def render(sheets: Iterable[Sheet], note: str | None = None) -> str:
    """The page that shows these sheets, with a note above them."""
    parts, size, title = [], 0, "No documents"
    for number, sheet in enumerate(sheets, 1):
        with writing("the page"):
            parts.append(msgspec.json.encode(sheet))
        size += len(parts[-1])
        if size > MAX_BYTES:
            raise InputError(
                f"the page would pass {MAX_BYTES // 2**20} MiB at document {number:,}; "
                "view fewer documents at a time"
            )
        title = sheet.title if number == 1 else f"{number:,} documents"
    return _fill(title, {"sheets": list(map(msgspec.Raw, parts))}, note=note)


def render_editor(output: str, titles: list[str]) -> str:
    """The editable page, which fetches each document from the server that sent it."""
    return _fill(output, {"output": output, "titles": titles}, editable=True)


def _fill(title: str, data: object, *, note: str | None = None, editable: bool = False) -> str:
    # In a script element, only "<" can end the data early.
    encoded = msgspec.json.encode(data).replace(b"<", rb"\u003c")
    styles, modules = _assets(editable)
    return _template().render(
        title=title,
        note=note,
        editable=editable,
        data=Markup(encoded.decode()),
        styles=styles,
        modules=modules,
        # A text cannot hold its own hash, and the same input still gives the same page.
        nonce=sha256(encoded).hexdigest()[:32],
    )


@cache
def _assets(editable: bool) -> tuple[Markup, dict[str, str]]:
    """The style sheets, and an import map that holds each module as a `data:` URL."""
    folders = [_STATIC, *[_STATIC / "editor"] * editable]
    styles = (path.read_text("utf-8") for f in folders for path in sorted(f.glob("*.css")))
    modules = {
        f"deixis/{path.relative_to(_STATIC).as_posix()}": (
            f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        )
        for folder in folders
        for path in sorted(folder.glob("*.js"))
    }
    return Markup("".join(styles)), modules


@cache
def _template() -> jinja2.Template:
    source = Path(__file__).with_name("page.html").read_text("utf-8")
    return jinja2.Environment(autoescape=True, lstrip_blocks=True).from_string(source)
