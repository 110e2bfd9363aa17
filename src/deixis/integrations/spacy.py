"""The spaCy component. spaCy imports this module through an entry point, so it stays light.

A `Doc` gets a span group for each chain, and the whole result as a JSON string in `user_data`.
Both are plain data, so they survive `to_bytes`, `DocBin`, pickling and other processes.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from deixis.core import Document, Entity
from deixis.formats import native, native_lines
from deixis.formats.losses import Losses
from deixis.formats.source import Source

if TYPE_CHECKING:
    from deixis.api.resolver import Resolver

_KEY = "deixis"


class Component:
    """Fills `doc.spans["coref_clusters_1"]` and so on, and `doc._.deixis`."""

    def __init__(self, resolver: "Resolver", prefix: str) -> None:
        self.resolver, self.prefix = resolver, prefix

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.resolver.resolve(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Resolve in batches. These go by length, so `batch_size` is not used."""
        waiting: deque[Doc] = deque()

        def text(doc: Doc) -> str:
            waiting.append(doc)
            return str(doc.text)

        for result in self.resolver.pipe(map(text, docs)):
            yield self._annotate(waiting.popleft(), result)

    def _annotate(self, doc: Doc, result: Document) -> Doc:
        for name in list(doc.spans):
            if re.fullmatch(rf"{re.escape(self.prefix)}_\d+", name):
                del doc.spans[name]
        for number, chain in enumerate(result.chains, 1):
            name = f"{self.prefix}_{number}"
            doc.spans[name] = _group(doc, name, chain)
        (doc.user_data[_KEY],) = native_lines.write([result], Losses())
        return doc


def _group(doc: Doc, name: str, chain: Entity) -> SpanGroup:
    # displaCy does not escape labels, so they never hold the user's words.
    label = (chain.type or "entity").upper()
    spans = [doc.char_span(m.start, m.end, label, alignment_mode="expand") for m in chain.mentions]
    attrs = {"name": chain.name, "scores": [mention.score for mention in chain.mentions]}
    return SpanGroup(doc, name=name, spans=spans, attrs=attrs)


def make_component(
    nlp: Language,
    name: str,
    model: str,
    scheme: str | None,
    threshold: float,
    device: str | None,
    threads: int | None,
    prefix: str,
) -> Component:
    """The factory. Its settings are those of `Resolver`, and the start of each group's name."""
    from deixis.api.resolver import Resolver

    resolver = Resolver(model, scheme=scheme, threshold=threshold, device=device, threads=threads)
    return Component(resolver, prefix)


def stored_result(doc: Doc) -> Document | None:
    """`doc._.deixis`. A part of a `Doc` may carry the data of the whole, and has no result."""
    result = _decode(doc.user_data[_KEY]) if _KEY in doc.user_data else None
    return result if result and result.text == doc.text else None


@lru_cache(1)
def _decode(line: str) -> Document:
    return next(native.read(Source(line, "doc._.deixis", "jsonl", line=1)))


Language.factory(
    "deixis",
    default_config={
        "model": "small",
        "scheme": None,
        "threshold": 0.0,
        "device": None,
        "threads": None,
        "prefix": "coref_clusters",
    },
    assigns=["doc.spans", "doc._.deixis"],
    func=make_component,
)
Doc.set_extension(_KEY, getter=stored_result, force=True)
