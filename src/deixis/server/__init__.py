"""The HTTP servers, and the guards that they share. Their libraries are the `serve` extra."""

from importlib.util import find_spec

from deixis.core import MissingExtraError

if not (find_spec("fastapi") and find_spec("uvicorn")):
    raise MissingExtraError("serve")
