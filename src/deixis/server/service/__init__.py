"""The HTTP API of `deixis serve`.

`bodies` says what a request may hold, `tasks` does the work, `lanes` decides when, and `app` ties
them to routes. No field of a request is ever taken as a path or a URL.
"""

from importlib.util import find_spec

from deixis.core import MissingExtraError

if not find_spec("fastapi_offline"):
    raise MissingExtraError("serve")
