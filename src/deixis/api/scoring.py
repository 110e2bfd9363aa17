"""Scores, error analysis and statistics, for files, folders, corpora or documents."""

from bisect import bisect_right
from collections.abc import Iterable
from os import PathLike
from typing import Unpack

from deixis.core import Corpus, Document, FormatError, InputError
from deixis.formats import origin, read
from deixis.metrics import (
    Analysis,
    Comparison,
    Options,
    PairedTest,
    Scores,
    Settings,
    Statistics,
    analyse_comparison,
    describe,
    object_chains,
)
from deixis.metrics.pairing import locate_by_id
from deixis.metrics.settings import Reference

Annotated = str | PathLike[str] | Document | Iterable[Document]

_REFERENCES: dict[str, Reference] = {"corefud": "corefud", "ua": "ua"}


def score(
    key: Annotated, response: Annotated, *, format: str | None = None, **options: Unpack[Options]
) -> Scores:
    """Score a response against a key.

    Args:
        key: The right answers: a path, a corpus, or one or more documents.
        response: The answers to score, on the same words.
        format: The format of both files, where it cannot be detected.
        **options: The fields of `Settings`. Defaults follow the scorer of the key's format.
    """
    return compare(key, response, format=format, **options).scores()


def analyse(
    key: Annotated, response: Annotated, *, format: str | None = None, **options: Unpack[Options]
) -> Analysis:
    """List a response's errors, and measure its agreement with the key. Arguments as `score`."""
    return analyse_comparison(compare(key, response, format=format, **options))


def paired_test(
    key: Annotated,
    first: Annotated,
    second: Annotated,
    *,
    samples: int = 1000,
    seed: int = 0,
    format: str | None = None,
    **options: Unpack[Options],
) -> PairedTest:
    """Test whether two responses to one key differ by more than chance."""
    key = annotated_documents(key, format)
    ours, theirs = (score(key, response, format=format, **options) for response in (first, second))
    return ours.paired_test(theirs, samples, seed)


def stats(corpus: Annotated, *, format: str | None = None) -> Statistics:
    """Count the mentions, entities and chains of a corpus."""
    return describe(annotated_documents(corpus, format))


def object_based(corpus: Annotated, *, format: str | None = None) -> Corpus:
    """A grounded corpus with object-based chains: mentions corefer if they have the same boxes."""
    documents = annotated_documents(corpus, format)
    if not any(mention.regions for d in documents for mention in d.mention_records):
        place = f"{source.path}: " if documents and (source := origin(documents[0])) else ""
        raise InputError(f"{place}no mention has a box; object-based chains need a grounded corpus")
    return Corpus(tuple(map(object_chains, documents)))


def compare(
    key: Annotated, response: Annotated, *, format: str | None = None, **options: Unpack[Options]
) -> Comparison:
    """Match the mentions of a key and a response, once for both scores and analysis."""
    key = annotated_documents(key, format)
    if key and (source := origin(key[0])) and not options.get("reference"):
        options["reference"] = _REFERENCES.get(source.format)
    return Comparison(
        key, annotated_documents(response, format), Settings.from_options(options), _locate
    )


def annotated_documents(annotated: Annotated, format: str | None) -> tuple[Document, ...]:
    """Read what is a path, and refuse what cannot hold coreference."""
    if isinstance(annotated, str | PathLike):
        documents = read(annotated, format).documents
        if not documents:
            raise FormatError("it holds no documents; give a file with coreference", annotated)
    else:
        documents = tuple(annotated) if isinstance(annotated, Iterable) else (annotated,)
    for document in documents:
        if not isinstance(document, Document):
            raise InputError(f"got a {type(document).__name__}; give a path, a corpus or documents")
        if (source := origin(document)) and not source.annotated:
            raise FormatError(
                f"read as {source.format}, it holds no coreference; give an annotated file",
                source.path,
            )
    return documents


def _locate(document: Document, offset: int | None) -> str:
    source = origin(document)
    if source is None:
        return locate_by_id(document, offset)
    if offset is None:
        return f"{source.path}:{source.line}"
    token = bisect_right(document.tokens, offset, key=lambda token: token.end)
    return f"{source.path}:{source.token_line(token)}"
