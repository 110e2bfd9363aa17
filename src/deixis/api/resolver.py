"""`Resolver` and `resolve`: text in, chains out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from operator import index
from os import PathLike
from typing import TYPE_CHECKING

from deixis.api.limits import check_size
from deixis.core import Document, InputError, ModelError, Span
from deixis.linking.lexicon import Lexicon
from deixis.linking.pipeline import Job, Pipeline
from deixis.runtime.loading import (
    BUNDLED,
    is_checkpoint,
    load_backend,
    load_checkpoint,
    load_tokenizer,
    model_folder,
)
from deixis.runtime.manifest import Manifest
from deixis.text.segmentation import join_tokens

if TYPE_CHECKING:
    from deixis.api.stream import Stream
    from deixis.linking.link_append.engine import LinkAppend
    from deixis.vision import Boxes, Picture

Text = str | Sequence[Sequence[str]] | Document
Model = str | PathLike[str]
Speakers = Sequence[str | None]


class Resolver:
    """Finds mentions in English text and links those that refer to the same thing.

    One resolver can serve several threads.

    Args:
        model: "small" (bundled), "large", a folder that `deixis train` made, or the folder or
            Hugging Face name of a Link-Append checkpoint.
        scheme: The convention for what counts as a mention and a link: "ontonotes", "gum" or
            "litbank". By default the model's first, which is "ontonotes" for ours.
        threshold: Make no link whose score is below this, trading recall for precision.
        device: "cpu" or "cuda". By default `large` takes a GPU where there is one.
        threads: How many cores to use; by default all.
    """

    def __init__(
        self,
        model: Model = "small",
        *,
        scheme: str | None = None,
        threshold: float = 0.0,
        device: str | None = None,
        threads: int | None = None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold is {threshold}; give a number from 0 to 1")
        if threads is not None and threads < 1:
            raise InputError(f"threads is {threads}; give 1 or more")
        self._arguments = (model, scheme, threshold, device, threads)
        load = _link_append if model not in BUNDLED and is_checkpoint(model) else _pipeline
        self._engine = load(*self._arguments)

    @property
    def pipeline(self) -> Pipeline:
        """The encoder and linker, on which the other tasks build."""
        if not isinstance(self._engine, Pipeline):
            raise ModelError("a Link-Append checkpoint only resolves text; use small or large")
        return self._engine

    @property
    def manifest(self) -> Manifest:
        """The model's description, training data and scores."""
        return self.pipeline.manifest

    def resolve(
        self,
        text: Text,
        *,
        mentions: Iterable[Span] | None = None,
        speakers: Speakers | None = None,
        image: "Picture | None" = None,
        boxes: "Boxes | None" = None,
    ) -> Document:
        """Resolve one text.

        Args:
            text: A string; a list of sentences, each a list of tokens; or a document, whose
                tokens, sentences and metadata are kept and whose annotations are replaced.
            mentions: Link exactly these character spans instead of finding mentions. Token
                lists count as their tokens joined by single spaces.
            speakers: With token lists, the speaker of each sentence.
            image: A picture that the text describes. Visible mentions get regions in it.
            boxes: Your own boxes in the picture, to use instead of the detector's.
        """
        document = as_document(text, speakers)
        job = (document, as_spans(mentions, document.text))
        if image is not None or boxes is not None:
            from deixis.view.pictures import with_picture
            from deixis.vision import ground

            return with_picture(ground(self.pipeline, job, image, boxes), image)
        (result,) = self._engine.run([job])
        return result

    def pipe(
        self,
        texts: Iterable[Text],
        *,
        progress: Callable[[int], None] | None = None,
        sharers: int = 1,
    ) -> Iterator[Document]:
        """Resolve many texts, lazily and in batches: one result for each, in order.

        Args:
            texts: Anything that `resolve` takes.
            progress: Called with the number of characters done since the last call.
            sharers: How many threads call this at once, so that each takes its part of the cores.
        """
        if isinstance(texts, str | Document):
            raise InputError("pipe takes many texts; put this one in a list, or call resolve")
        jobs: Iterator[Job] = ((as_document(text), None) for text in texts)
        engine = self._engine
        if sharers > 1 and isinstance(engine, Pipeline):
            engine = replace(engine, sharers=sharers)
        return engine.run(jobs, progress)

    def stream(self, resume: str | PathLike[str] | Document | None = None) -> "Stream":
        """Start a text that is fed as it comes.

        Args:
            resume: A file that `Stream.save` wrote, or any resolved document, to go on from.
        """
        from deixis.api.stream import Stream
        from deixis.linking import stream

        engine = self._engine
        return Stream(
            stream.Stream(engine if isinstance(engine, Pipeline) else engine.follow()), resume
        )

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the settings alone, so that a resolver can be sent to another process."""
        return _rebuild, self._arguments


def resolve(
    text: Text,
    *,
    mentions: Iterable[Span] | None = None,
    speakers: Speakers | None = None,
    image: "Picture | None" = None,
    boxes: "Boxes | None" = None,
) -> Document:
    """Resolve one text with the bundled model. The arguments are those of `Resolver.resolve`."""
    resolver = default_resolver()
    return resolver.resolve(text, mentions=mentions, speakers=speakers, image=image, boxes=boxes)


@cache
def default_resolver() -> Resolver:
    """The bundled model, loaded once for all the functions that use it."""
    return Resolver()


def _pipeline(
    model: Model, scheme: str | None, threshold: float, device: str | None, threads: int | None
) -> Pipeline:
    folder = model_folder(model)
    manifest = Manifest.load(folder)
    chosen = _choose_scheme(scheme, manifest.schemes)
    lexicon = Lexicon(load_tokenizer(folder))
    backend = load_backend(folder, manifest, device, threads)
    return Pipeline(manifest, lexicon, backend, chosen, threshold)


def _link_append(
    model: Model, scheme: str | None, threshold: float, device: str | None, threads: int | None
) -> "LinkAppend":
    from deixis.linking.link_append.engine import LinkAppend

    if threshold:
        raise InputError("a Link-Append checkpoint gives no scores; leave the threshold out")
    writer = load_checkpoint(model, device, threads)
    _choose_scheme(scheme, (writer.scheme,))
    return LinkAppend(writer)


def _choose_scheme(scheme: str | None, schemes: Sequence[str]) -> str:
    if scheme not in (None, *schemes):
        raise InputError(f"the model has no scheme {scheme!r}; choose from {', '.join(schemes)}")
    return scheme or schemes[0]


def _rebuild(
    model: str, scheme: str | None, threshold: float, device: str | None, threads: int | None
) -> Resolver:
    return Resolver(model, scheme=scheme, threshold=threshold, device=device, threads=threads)


def as_document(text: Text, speakers: Speakers | None = None) -> Document:
    """Check what a user gave as a text."""
    if isinstance(text, list | tuple):
        document = join_tokens(text, speakers)
    elif not isinstance(text, str | Document):
        raise InputError(f"cannot resolve {type(text).__name__}; give a string or lists of tokens")
    elif speakers is not None:
        raise InputError("speakers go with lists of tokens; in a string, start lines with 'Name:'")
    else:
        document = Document(text) if isinstance(text, str) else text
    check_size(len(document.text), document.id or "a text")
    return document


def as_spans(mentions: Iterable[Span] | None, text: str) -> list[Span] | None:
    """Check what a user gave as mentions, and put them in text order."""
    if mentions is None:
        return None
    try:
        spans = {(index(start), index(end)) for start, end in mentions}
    except (TypeError, ValueError) as error:
        raise InputError(
            "give each mention as a pair of character offsets, (start, end)"
        ) from error
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"the mention {start}:{end} is empty or outside the text's {len(text)} characters"
            )
    return sorted(spans, key=lambda span: (span[0], -span[1]))
