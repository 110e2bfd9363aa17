"""Scores a model on development documents."""

import warnings
from collections.abc import Callable, Iterable, Sequence

from deixis.core import DeixisWarning, Document
from deixis.metrics import score_documents


def predict(
    pipe: Callable[[Iterable[Document]], Iterable[Document]], dev: Sequence[Document]
) -> list[Document]:
    """Resolve the documents' bare text."""
    return list(pipe(Document(document.text, document.id) for document in dev))


def dev_score(dev: Sequence[Document], response: Sequence[Document]) -> float:
    """CoNLL F1 by exact span, without singletons."""
    with warnings.catch_warnings(action="ignore", category=DeixisWarning):
        return score_documents(dev, response, singletons=False, match="exact").conll
