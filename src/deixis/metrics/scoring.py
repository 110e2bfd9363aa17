"""Scores documents that are already in memory."""

from collections.abc import Iterable
from typing import Unpack

from deixis.core import Document
from deixis.metrics.comparison import Comparison
from deixis.metrics.results import Scores
from deixis.metrics.settings import Options, Settings


def score_documents(
    key: Iterable[Document], response: Iterable[Document], **options: Unpack[Options]
) -> Scores:
    """Score a response against a key. The options are the fields of `Settings`."""
    return Comparison(key, response, Settings.from_options(options)).scores()
