"""What `view` and `annotate` start from: a file's own annotation, or else the model's."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deixis.core import Document, FormatError, Image, InputError

if TYPE_CHECKING:
    from deixis.api.resolver import Resolver
    from deixis.cli.job import Job

Picture = Annotated[
    str | None, typer.Option("--image", metavar="FILE", help="A picture that the text describes.")
]
Pictures = Annotated[
    list[str] | None,
    typer.Option(metavar="FOLDER", help="A folder from which pictures may be embedded."),
]
Opens = Annotated[bool, typer.Option("--open/--no-open", help="On a terminal, open a browser.")]


@dataclass
class Reader:
    """Reads documents with the options of one command. The model loads only if it is needed."""

    text: str | None
    format: str | None
    image: str | None
    model: str
    scheme: str | None
    threads: int | None

    def annotated(self, sources: list[str] | None) -> list[Document]:
        """The documents of some files, with those that have no annotation resolved."""
        from deixis.cli.job import Job
        from deixis.formats import origin

        job = Job(sources, self.text, self.format)
        documents = _read_all(job)
        is_plain = [not ((found := origin(d)) and found.annotated) for d in documents]
        if self.image is not None:
            return self._pictured(documents, resolves=any(is_plain))
        if not any(is_plain):
            return documents
        pairs = list(zip(documents, is_plain, strict=True))
        with job.progress() as progress:
            results = self._resolver.pipe((d for d, plain in pairs if plain), progress=progress)
            return [next(results) if plain else document for document, plain in pairs]

    def resumed(self, sources: list[str] | None, path: Path) -> list[Document]:
        """The documents of an earlier run, once it is clear that they are the same texts."""
        from deixis.cli.job import Job
        from deixis.formats import detect_format, read

        given = [document.text for document in _read_all(Job(sources, self.text, self.format))]
        saved = list(read(path)) if detect_format(path) == "jsonl" else []
        if [document.text for document in saved] != given:
            raise FormatError(
                "this file exists and is no annotation of the same texts; name another with -o",
                path,
            )
        return saved if self.image is None else self._pictured(saved, resolves=False)

    def _pictured(self, documents: list[Document], resolves: bool) -> list[Document]:
        from deixis.formats.images import read_reduced
        from deixis.view.pictures import with_picture

        if len(documents) != 1:
            raise InputError(f"--image goes with one text, not {len(documents)}; use --pictures")
        (document,), image = documents, str(self.image)
        _, size = read_reduced(image, 1)
        if resolves:
            document = self._resolver.resolve(document, image=image)
        elif not document.images:
            document = document.replace(images=(Image(0, image, *size),))
        return [with_picture(document, image)]

    @cached_property
    def _resolver(self) -> Resolver:
        from deixis.api.resolver import Resolver

        return Resolver(self.model, scheme=self.scheme, threads=self.threads)


def _read_all(job: Job) -> list[Document]:
    # A job reports bad input when its output closes.
    with job.output("-"):
        return list(job.documents())
