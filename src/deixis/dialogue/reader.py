"""Passes turns through the incremental linker that documents go through."""

from dataclasses import replace

from deixis.core import Document, InputError, Segment
from deixis.linking.pipeline import Pipeline
from deixis.linking.stream import Stream
from deixis.text.segmentation import segment

# The linker remembers earlier mentions anyway; more context cost time and gained nothing.
CONTEXT = 8
# This scheme finds what is mentioned only once, and joins "Tom" to "my brother".
_SCHEME = "gum"


class TurnReader:
    """Finds and links the mentions of one conversation."""

    def __init__(self, pipeline: Pipeline, context: int = CONTEXT) -> None:
        if context < 0:
            raise InputError(f"context is {context}; give 0 or more")
        if _SCHEME in pipeline.manifest.schemes:
            pipeline = replace(pipeline, scheme=_SCHEME)
        self._stream = Stream(pipeline, context)

    def read(self, speaker: str, turn: Document) -> Document:
        """The turn with its tags and mentions. Its entities' ids hold from turn to turn."""
        turn = segment(turn)
        sentences = tuple(Segment(part.start, part.end, speaker) for part in turn.segments)
        return self._stream.add(turn.replace(segments=sentences)).encoding.document
