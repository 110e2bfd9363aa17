"""`Resolver` and `resolve`: text in, chains out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import index
from os import PathLike
from typing import TYPE_CHECKING

from deixis.core import Document, InputError, Span
from deixis.linking.lexicon import Lexicon
from deixis.linking.pipeline import Job, Pipeline
from deixis.runtime.loading import load_backend, load_tokenizer, model_folder
from deixis.runtime.manifest import Manifest
from deixis.text.segmentation import join_tokens

if TYPE_CHECKING:
    from deixis.vision import Boxes, Picture

Text = str | Sequence[Sequence[str]] | Document
Speakers = Sequence[str | None]

MAX_CHARACTERS = 50_000_000


class Resolver:
    """Finds mentions in English text and links those that refer to the same thing.

    One resolver can serve several threads.

    Args:
        model: "small" (bundled), "large", or a folder that `deixis train` made.
        scheme: The convention for what counts as a mention and a link: "ontonotes", "gum" or
            "litbank". By default the model's first, which is "ontonotes" for ours.
        threshold: Make no link whose score is below this, trading recall for precision.
        device: "cpu" or "cuda". By default `large` takes a GPU where there is one.
        threads: How many cores to use; by default all.
    """

    def __init__(
        self,
        model: str | PathLike[str] = "small",
        *,
        scheme: str | None = None,
        threshold: float = 0.0,
        device: str | None = None,
        threads: int | None = None,
    ) -> None:
        folder = model_folder(model)
        self.manifest = Manifest.load(folder)
        schemes = self.manifest.schemes
        if scheme not in (None, *schemes):
            raise InputError(
                f"the model has no scheme {scheme!r}; choose from {', '.join(schemes)}"
            )
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold is {threshold}; give a number from 0 to 1")
        if threads is not None and threads < 1:
            raise InputError(f"threads is {threads}; give 1 or more")
        self._arguments = (model, scheme, threshold, device, threads)
        self.pipeline = Pipeline(
            self.manifest,
            Lexicon(load_tokenizer(folder)),
            load_backend(folder, self.manifest, device, threads),
            scheme or schemes[0],
            threshold,
        )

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
            from deixis.vision import ground

            return ground(self.pipeline, job, image, boxes)
        (result,) = self.pipeline.run([job])
        return result

    def pipe(
        self, texts: Iterable[Text], *, progress: Callable[[int], None] | None = None
    ) -> Iterator[Document]:
        """Resolve many texts, lazily and in batches: one result for each, in order.

        Args:
            texts: Anything that `resolve` takes.
            progress: Called with the number of characters done since the last call.
        """
        if isinstance(texts, str | Document):
            raise InputError("pipe takes many texts; put this one in a list, or call resolve")
        jobs: Iterator[Job] = ((as_document(text), None) for text in texts)
        return self.pipeline.run(jobs, progress)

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
    if len(document.text) > MAX_CHARACTERS:
        name = document.id or "a text"
        raise InputError(f"{name} has more than {MAX_CHARACTERS:,} characters; split it")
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
