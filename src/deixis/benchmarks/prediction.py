"""The one way by which benchmark documents reach a model: without their answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from deixis.core import Document, Segment, Token

# Resolves each input, in order, as `Resolver.pipe` does.
Predict = Callable[[Iterable[str | Document]], Iterable[Document]]
# Passes results through while it shows how many of the given total are done.
Progress = Callable[[Iterable[Document], int], Iterable[Document]]


@dataclass(frozen=True)
class Predictor:
    """Runs a model on labelled documents, showing it only what a user would have."""

    predict: Predict
    progress: Progress | None = None

    def from_text(self, documents: Sequence[Document]) -> list[Document]:
        """Resolve the raw texts."""
        return self._run([document.text for document in documents])

    def from_tokens(self, documents: Sequence[Document]) -> list[Document]:
        """Resolve the texts with their tokens, sentences and speakers."""
        return self._run(list(map(_unlabelled, documents)))

    def _run(self, inputs: Sequence[str | Document]) -> list[Document]:
        results = self.predict(inputs)
        return list(self.progress(results, len(inputs)) if self.progress else results)


def _unlabelled(document: Document) -> Document:
    # Empty tokens are labels too: they show where a pronoun was dropped.
    return Document(
        document.text,
        tokens=tuple(Token(t.start, t.end) for t in document.tokens if t.start < t.end),
        segments=tuple(Segment(s.start, s.end, s.speaker, s.kind) for s in document.segments),
    )
