"""The routes: the page, a document, and an edit. No request can name a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, JSONResponse, Response

from deixis.core import DeixisError, InputError
from deixis.server.annotation import boxes, chains, events, mentions
from deixis.server.annotation.workspace import StaleError, Workspace
from deixis.view.page import render_editor
from deixis.view.sheets import make_layer, make_sheet, title

MAX_BODY_BYTES = 2**16

AnyEdit = (
    mentions.Add
    | mentions.Resize
    | mentions.Nudge
    | mentions.Remove
    | mentions.Describe
    | chains.Link
    | chains.Merge
    | chains.Split
    | boxes.Draw
    | boxes.Reshape
    | boxes.Attach
    | boxes.Erase
    | events.Result
    | events.Input
    | events.Relate
    | events.Unrelate
)


class _Change(msgspec.Struct, forbid_unknown_fields=True):
    revision: str
    edit: AnyEdit | Literal["undo", "redo"]


def make_app(workspace: Workspace, folders: Sequence[Path] = ()) -> FastAPI:
    """Serve a workspace. Handlers never wait once they have begun, so edits cannot interleave."""
    app = FastAPI(openapi_url=None)
    # Edits never change a picture, and only a document as it was read knows where its own are.
    originals = list(workspace.documents)
    page = render_editor(workspace.path.name, [title(document) for document in originals])

    def index_of(number: int) -> int:
        if not 1 <= number <= len(originals):
            raise HTTPException(404, f"there is no document {number}")
        return number - 1

    @app.get("/")
    async def editor() -> Response:
        return HTMLResponse(page)

    @app.get("/documents/{number}")
    async def document(number: int) -> Response:
        index = index_of(number)
        sheet = make_sheet(originals[index], folders, [make_layer(workspace.documents[index])])
        return _json(sheet=sheet, status=workspace.status(index))

    @app.post("/documents/{number}/edits")
    async def edit(number: int, request: Request) -> Response:
        index = index_of(number)
        try:
            change = msgspec.json.decode(await request.body(), type=_Change)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"this is not an edit ({error})") from error
        if change.revision != workspace.status(index).revision:
            raise StaleError("the document was changed in another window; reload the page")
        if isinstance(change.edit, str):
            layer, selected = workspace.travel(index, change.edit), None
        else:
            layer, selected = workspace.edit(index, change.edit)
        return _json(layer=layer, selected=selected, status=workspace.status(index))

    @app.exception_handler(DeixisError)
    async def refusal(_: Request, error: DeixisError) -> Response:
        status = {InputError: 422, StaleError: 409}.get(type(error), 507)
        return JSONResponse({"detail": str(error)}, status)

    return app


def _json(**fields: object) -> Response:
    return Response(msgspec.json.encode(fields), media_type="application/json")
