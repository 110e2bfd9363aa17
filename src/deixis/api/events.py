"""`link_events`: articles in, events out."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from os import PathLike, fspath
from pathlib import Path
from typing import get_args

from deixis.api.resolver import Resolver, Text, as_document, as_spans, default_resolver
from deixis.core import Document, FormatError, Image, InputError, MissingExtraError, Span
from deixis.events.annotation import SCHEME
from deixis.events.baseline import same_lemma
from deixis.events.corpus import Event, EventCorpus
from deixis.events.linker import EventLinker, Rescore
from deixis.events.model import EventModel
from deixis.events.pictures import Mode, PictureScorer
from deixis.formats import read
from deixis.formats.files import AnyPath

__all__ = ["Event", "EventCorpus", "link_events"]

MAX_CHARACTERS = 200_000
LEMMA = "lemma"


def link_events(
    texts: Iterable[Text],
    *,
    mentions: Iterable[Iterable[Span] | None] | None = None,
    earlier: Iterable[Document] | AnyPath = (),
    entities: bool | None = None,
    images: Iterable[AnyPath | None] | None = None,
    pictures: Mode = "ignore",
    generator: AnyPath | None = None,
    steps: int | None = None,
    cache: AnyPath | None = None,
    model: AnyPath | None = None,
    threads: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> EventCorpus:
    """Find which mentions in a set of English articles are the same real event.

    Args:
        texts: The articles, each anything that `resolve` takes.
        mentions: For each article, the character spans to link instead of finding triggers.
        earlier: An earlier result, or its file, to add the articles to. Its documents come first
            in the new result, unchanged. An article with the id and text of one is not repeated.
        entities: Also return named entities and participants; by default, unless `mentions` are
            given.
        images: For each article, the path of its picture or None. A document may hold its own.
        pictures: How pictures are used: "ignore", "image-to-text", "text-to-image", "fused" or
            "ensemble".
        generator: A diffusers text-to-image pipeline, to draw the mentions that have no picture.
        steps: Its number of denoising steps.
        cache: The folder for what it draws; by default `~/.cache/deixis/pictures`.
        model: A folder that `deixis train --recipe events` made, or "lemma" for the baseline.
        threads: How many cores to use; by default all.
        progress: Called with the number of characters done since the last call.
    """
    if isinstance(texts, str | bytes | Document | PathLike) or not isinstance(texts, Iterable):
        raise InputError("link_events takes many articles; give a list, or deixis.read(folder)")
    documents = [_article(number, as_document(text)) for number, text in enumerate(texts)]
    spans = _one_each("mentions", mentions, documents)
    documents = list(
        map(_with_image, documents, _one_each("images", images, documents), strict=True)
    )
    jobs = [(d, _spans(some, d)) for d, some in zip(documents, spans, strict=True)]
    before = _earlier(earlier)
    done = {(document.id, document.text) for document in before if document.id is not None}
    jobs = [job for job in jobs if (job[0].id, job[0].text) not in done]

    if pictures not in get_args(Mode):
        raise InputError(f"pictures is {pictures!r}; choose from {', '.join(get_args(Mode))}")
    if generator is not None and pictures == "ignore":
        raise InputError("a generator's pictures would be ignored; set pictures to 'fused', say")
    if steps is not None and steps < 1:
        raise InputError(f"steps is {steps}; give 1 or more")
    if model == LEMMA and pictures != "ignore":
        raise InputError("the lemma baseline reads no pictures; drop one of the two options")
    loaded = load_model(model)
    rescore: Rescore | None = same_lemma if model == LEMMA else None
    if pictures != "ignore":
        for image in (image for d in (*before, *documents) for image in d.images[:1]):
            if not Path(image.source).is_file():
                raise FormatError("no such file; give the path of a picture", image.source)
        rescore = picture_scorer(loaded, pictures, generator, steps, cache)

    pipeline = (default_resolver() if threads is None else Resolver(threads=threads)).pipeline
    with_entities = mentions is None if entities is None else entities
    linked = EventLinker(pipeline, loaded, rescore, with_entities).link(jobs, before, progress)
    return EventCorpus((*before, *linked))


def load_model(model: AnyPath | None) -> EventModel:
    """The model in a folder, or the bundled one. The baseline uses its triggers and stories."""
    return _bundled() if model in (None, LEMMA, "small") else EventModel(model)


def picture_scorer(
    model: EventModel,
    mode: Mode,
    generator: AnyPath | None = None,
    steps: int | None = None,
    cache: AnyPath | None = None,
) -> PictureScorer:
    """Load the image encoder for which a model's maps were fitted, and any generator."""
    generate = None
    try:
        from deixis.events.neural.encoder import ImageEncoder

        if generator is not None:
            from deixis.events.neural.generator import PictureGenerator

            folder = Path(cache or "~/.cache/deixis/pictures").expanduser()
            generate = PictureGenerator(fspath(generator), folder, steps)
    except ModuleNotFoundError as error:
        raise MissingExtraError("vision" if generator is None else "diffusion") from error
    encoder = ImageEncoder(model.settings["image_encoder"])
    return PictureScorer(model, mode, encoder, generate)


@cache
def _bundled() -> EventModel:
    return EventModel()


def _article(number: int, document: Document) -> Document:
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(
            f"{document.id or f'article {number}'} has more than {MAX_CHARACTERS:,} characters; "
            "split it into articles"
        )
    return document


def _one_each[Value](
    name: str, values: Iterable[Value] | None, documents: Sequence[Document]
) -> Sequence[Value | None]:
    if values is None:
        return [None] * len(documents)
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else None
    if listed is None or len(listed) != len(documents):
        raise InputError(
            f"give {name} as a list with an item for each of {len(documents)} articles"
        )
    return listed


def _spans(mentions: Iterable[Span] | None, document: Document) -> list[Span] | None:
    spans = as_spans(mentions, document.text)
    for start, end in spans or ():
        if document.text[start:end].isspace():
            raise InputError(f"the mention {start}:{end} is only white space; check its offsets")
    return spans


def _with_image(document: Document, path: AnyPath | None) -> Document:
    if path is None:
        return document
    if not isinstance(path, str | PathLike):
        raise InputError(f"an image is a {type(path).__name__}; give the path of a picture")
    return document.replace(
        images=(Image(0, fspath(path)),), regions=(), mention_records=(), link_records=()
    )


def _earlier(earlier: Iterable[Document] | AnyPath) -> tuple[Document, ...]:
    name = "earlier"
    if isinstance(earlier, str | PathLike):
        name, earlier = fspath(earlier), read(earlier)
    documents = tuple(earlier) if isinstance(earlier, Iterable) else (earlier,)
    if not all(isinstance(d, Document) and d.scheme == SCHEME for d in documents):
        raise InputError(f"{name} is not a result of linking events; give one, as JSON or JSONL")
    return documents
