"""Find out what words refer to.

>>> import deixis
>>> deixis.resolve("Daniel phoned his sister. She was asleep.").rewrite()
"Daniel phoned Daniel's sister. Daniel's sister was asleep."
"""

import os as _os
from importlib import import_module
from typing import TYPE_CHECKING

from deixis.api.pages import display as _display
from deixis.api.rewriting import rewrite_document
from deixis.core import (
    Corpus,
    DeixisError,
    DeixisWarning,
    Document,
    Entity,
    FormatError,
    InputError,
    Link,
    Mention,
    MissingExtraError,
    ModelError,
    Region,
    Segment,
    Token,
)
from deixis.core.rewriting import OffsetMap

if TYPE_CHECKING:
    from deixis.api.dialogue import Conversation
    from deixis.api.events import link_events
    from deixis.api.recipes import track
    from deixis.api.resolver import Resolver, resolve
    from deixis.api.scoring import analyse, paired_test, score, stats
    from deixis.api.vision import relate
    from deixis.formats import convert, read, write

__version__ = "0.4.0"

__all__ = [
    "Conversation",
    "Corpus",
    "DeixisError",
    "DeixisWarning",
    "Document",
    "Entity",
    "FormatError",
    "InputError",
    "Link",
    "Mention",
    "MissingExtraError",
    "ModelError",
    "OffsetMap",
    "Region",
    "Resolver",
    "Segment",
    "Token",
    "analyse",
    "convert",
    "link_events",
    "paired_test",
    "read",
    "relate",
    "resolve",
    "score",
    "stats",
    "track",
    "write",
]

# ONNX Runtime otherwise reports to its maker over the network. It reads this as it starts.
_os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

Document.rewriter = rewrite_document
Document.displayer = _display

# Imported on first use, so that resolving does not wait for SciPy, nor scoring for ONNX Runtime.
_LAZY = {
    "deixis.api.resolver": ("Resolver", "resolve"),
    "deixis.api.scoring": ("analyse", "paired_test", "score", "stats"),
    "deixis.api.dialogue": ("Conversation",),
    "deixis.api.events": ("link_events",),
    "deixis.api.recipes": ("track",),
    "deixis.api.vision": ("relate",),
    "deixis.formats": ("convert", "read", "write"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'deixis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
