"""A resolved document with the encoder's view of its words, for the tasks that build on both."""

from typing import NamedTuple

from deixis.core import Document
from deixis.runtime.interface import Floats


class Encoding(NamedTuple):
    """`states` has a row for each of `document.tokens`; that of an emoji or of markup is zero."""

    document: Document
    states: Floats
