"""The documents being annotated, their history, and the file that always holds them."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from deixis.core import DeixisError, Document, InputError
from deixis.formats import atomic_output, native_lines
from deixis.formats.files import writing
from deixis.formats.losses import Losses
from deixis.server.annotation.draft import Draft, Edit
from deixis.view.sheets import Layer, make_layer

MAX_UNDO = 200


class StaleError(DeixisError):
    """An edit that would overwrite what someone else has saved."""


class Status(msgspec.Struct):
    """Where a document stands. An edit must quote the `revision` that it was made on."""

    revision: str
    can_undo: bool
    can_redo: bool


@dataclass
class _History:
    past: deque[Document] = field(default_factory=lambda: deque(maxlen=MAX_UNDO))
    future: deque[Document] = field(default_factory=deque)


class Workspace:
    """Saves all documents at once and after every edit. An edit that is not saved is not made."""

    def __init__(self, documents: Iterable[Document], path: Path) -> None:
        self.documents, self.path = list(documents), path
        self._lines = [_line(document) for document in self.documents]
        self._histories: dict[int, _History] = defaultdict(_History)
        self._save(self._lines)

    def status(self, index: int) -> Status:
        # A hash of the content stays valid when the server starts again under an open page.
        revision = sha256(self._lines[index].encode()).hexdigest()[:16]
        history = self._histories[index]
        return Status(revision, bool(history.past), bool(history.future))

    def edit(self, index: int, edit: Edit) -> tuple[Layer, int | None]:
        """Make an edit. Returns the new annotation, and the mention to select if there is one."""
        old, history = self.documents[index], self._histories[index]
        draft = Draft(old)
        selected = edit.apply(draft)
        new = draft.finish()
        layer = self._put(index, new)
        if new != old:
            history.past.append(old)
            history.future.clear()
        return layer, selected

    def travel(self, index: int, direction: Literal["undo", "redo"]) -> Layer:
        """Undo or redo one edit."""
        old, history = self.documents[index], self._histories[index]
        source, target = (history.past, history.future)[:: 1 if direction == "undo" else -1]
        if not source:
            raise InputError(f"there is nothing to {direction}")
        layer = self._put(index, source[-1])
        source.pop()
        target.append(old)
        return layer

    def _put(self, index: int, document: Document) -> Layer:
        # A document keeps the views that it has made, so the history must not hold this copy.
        layer = make_layer(document.replace())
        lines = [*self._lines[:index], _line(document), *self._lines[index + 1 :]]
        if self._stamp() not in (self._saved_stamp, None):
            raise StaleError(f"another program has changed {self.path}; start annotating again")
        self._save(lines)
        self._lines, self.documents[index] = lines, document
        return layer

    def _save(self, lines: list[str]) -> None:
        with atomic_output(self.path) as file:
            file.writelines(lines)
        self._saved_stamp = self._stamp()

    def _stamp(self) -> tuple[int, int] | None:
        with writing(self.path):
            found = self.path.stat() if self.path.exists() else None
        return (found.st_mtime_ns, found.st_size) if found else None


def _line(document: Document) -> str:
    return "".join(native_lines.write([document], Losses()))
