"""The arrays that pass between the linking code and a network, whatever runs the network."""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

# Letter case (4 values) by position (inside, new sentence, new paragraph) by quoted or not.
LAYOUTS = 4 * 3 * 2
PRONOUN_CLASSES = 16
CONTENT_WORDS = 5
VECTOR = 320
# The logit of a candidate that comes later, or from another document.
IMPOSSIBLE = -1e4
# What the published Link-Append decoder lets its model read.
LINK_APPEND_PIECES = 3000


class Column(IntEnum):
    """The facts about a mention that the pair features compare. Words are given as hashes."""

    DOCUMENT = 0
    ORDER = 1
    FIRST = 2
    LAST = 3
    SENTENCE = 4
    PARAGRAPH = 5
    SPEAKER = 6
    SPEAKER_NAME = 7
    QUOTE = 8
    PRONOUN = 9
    TEXT = 10
    HEAD_WORD = 11
    HEAD_STEM = 12
    LAST_WORD = 13
    CONTENT = 14  # the first of `CONTENT_WORDS` columns, zero where unused


COLUMNS = Column.CONTENT + CONTENT_WORDS


class Windows(NamedTuple):
    """A padded batch of windows: three arrays by piece, then two by word."""

    pieces: Ints
    mask: Ints
    layouts: Ints
    first_piece: Ints
    last_piece: Ints


class Encoded(NamedTuple):
    """What the encoder says of each word in a batch of windows.

    Attributes:
        states: `[window, word, width]`.
        spans: `[window, first word, last word]`, the logit that the span is a mention.
        heights: `[window, word]`; the highest word in a mention is its head.
        tags: `[window, word]`, an index into the manifest's tags.
    """

    states: Floats
    spans: Floats
    heights: Floats
    tags: Ints


class Ranked(NamedTuple):
    """What the linker says of each new mention.

    Attributes:
        vectors: What to pass as `memory` when the mention is a candidate later.
        types: Log-probabilities of the manifest's entity types.
        candidates: Rows of `facts` for the likeliest antecedents.
        scores: Their logits, against zero for "no antecedent".
        members: The logit that each candidate is one part of this plural mention.
    """

    vectors: Floats
    types: Floats
    candidates: Ints
    scores: Floats
    members: Floats


class Backend(Protocol):
    """Runs a network. Both methods may be called from several threads at once."""

    @property
    def streams(self) -> int:
        """How many concurrent calls keep the hardware busy."""

    @property
    def batch_pieces(self) -> int:
        """How many pieces to encode in one call."""

    def encode(self, windows: Windows, scheme: int) -> Encoded:
        """Read a batch of windows."""

    def rank(self, memory: Floats, states: Floats, facts: Ints, scheme: int) -> Ranked:
        """Rank antecedents for new mentions, given the states of their first, head and last words.

        `facts` has a row for each vector in `memory` and then one for each new mention.
        """
