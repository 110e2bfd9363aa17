"""`Tracker` and `track`: a recipe in, its graph out."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from os import PathLike

from deixis.api.resolver import Resolver, Text, as_document, default_resolver
from deixis.core import Document, InputError, Segment
from deixis.formats.recipes import RECIPE_TYPE, cooklang, schema_org
from deixis.formats.source import Source, origin
from deixis.recipes.model import Model
from deixis.recipes.naming import EndpointNamer, Namer
from deixis.recipes.neural import HubNamer
from deixis.recipes.recipe import Recipe
from deixis.recipes.tracking import SCHEMES, track_words
from deixis.recipes.words import read_words

__all__ = ["EndpointNamer", "HubNamer", "Recipe", "Tracker", "track"]

MAX_CHARACTERS = 1_000_000

_JSON_LD = re.compile(r"(?s)\s*[\[{<]" + RECIPE_TYPE)
_COOKLANG = re.compile(r"(?<!\w)@[^\W\d][\w '’-]{0,40}\{[^{}\n]{0,40}\}")


class Tracker:
    """Follows the food through English recipes. One tracker can serve several threads.

    Args:
        model: A folder that `deixis.train.recipes` made; by default the bundled model.
        scheme: "cutl" for events and hidden results, or "reciperef" for links between written
            mentions alone.
        namer: An `EndpointNamer`, a `HubNamer` or any function from histories to names, for the
            subgraph form of paraphrase. By default results have the prefix form.
        threads: How many cores to use; by default all.
    """

    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        *,
        scheme: str = "cutl",
        namer: Namer | None = None,
        threads: int | None = None,
    ) -> None:
        if scheme not in SCHEMES:
            raise InputError(f"there is no scheme {scheme!r}; choose from {', '.join(SCHEMES)}")
        self.model = _bundled_model() if model in (None, "small") else Model(model)
        resolver = default_resolver() if threads is None else Resolver(threads=threads)
        self.pipeline, self._scheme, self._namer = resolver.pipeline, scheme, namer

    def track(self, text: Text) -> Recipe:
        """Track one recipe.

        Args:
            text: Plain text or Markdown; a list of steps, each a list of tokens; or a document,
                such as one from `deixis.read`. JSON-LD and Cooklang are first set out as plain
                text, to which the offsets then refer.
        """
        documents = list(_unpack(text))
        if len(documents) > 1:
            raise InputError(f"this holds {len(documents)} recipes; use Tracker.pipe for many")
        (recipe,) = self.pipe(documents)
        return recipe

    def pipe(self, texts: Iterable[Text]) -> Iterator[Recipe]:
        """Track many recipes, lazily and in batches: one result for each, in order."""
        if isinstance(texts, str | Document):
            raise InputError("pipe takes many texts; put this one in a list, or call track")
        documents = (document for text in texts for document in _unpack(text))
        return (
            track_words(self.model, *read, scheme_name=self._scheme, namer=self._namer)
            for read in read_words(self.pipeline, documents)
        )


def track(
    text: Text,
    *,
    model: str | PathLike[str] | None = None,
    scheme: str = "cutl",
    namer: Namer | None = None,
) -> Recipe:
    """Turn a recipe into its graph. The arguments are those of `Tracker` and its `track`."""
    return Tracker(model, scheme=scheme, namer=namer).track(text)


@cache
def _bundled_model() -> Model:
    return Model()


def _unpack(text: Text) -> Iterator[Document]:
    """The recipes in what a user gave."""
    document = as_document(text)
    if isinstance(text, list | tuple):
        steps = (Segment(s.start, s.end, kind="step") for s in document.segments)
        document = document.replace(segments=tuple(steps))
    place = found.path if (found := origin(document)) else document.id or "the text"
    documents: Iterable[Document] = [document]
    if not document.segments and _JSON_LD.match(document.text):
        documents = schema_org.read(Source(document.text, place, "json-ld", document.id))
    elif not document.segments and _COOKLANG.search(document.text):
        documents = cooklang.read(Source(document.text, place, "cooklang", document.id))
    for recipe in documents:
        if len(recipe.text) > MAX_CHARACTERS:
            raise InputError(f"{place} has more than {MAX_CHARACTERS:,} characters; split it")
        yield recipe.replace(metadata=document.metadata) if document.metadata else recipe
