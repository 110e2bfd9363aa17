"""The data model and the errors, on which everything else stands."""

from deixis.core.document import Corpus, Document, Entity, Link, Mention
from deixis.core.errors import (
    DeixisError,
    DeixisWarning,
    FormatError,
    InputError,
    MissingExtraError,
    ModelError,
)
from deixis.core.records import (
    EntityRecord,
    Image,
    LinkRecord,
    MentionKind,
    MentionRecord,
    Region,
    Segment,
    Span,
    Token,
)

__all__ = [
    "Corpus",
    "DeixisError",
    "DeixisWarning",
    "Document",
    "Entity",
    "EntityRecord",
    "FormatError",
    "Image",
    "InputError",
    "Link",
    "LinkRecord",
    "Mention",
    "MentionKind",
    "MentionRecord",
    "MissingExtraError",
    "ModelError",
    "Region",
    "Segment",
    "Span",
    "Token",
]
