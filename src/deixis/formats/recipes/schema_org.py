"""schema.org's `Recipe` in JSON-LD, alone or in a saved web page. Read only.

Recipes are found at any depth, so lists and `@graph` work. `recipeInstructions` may be a string
with a step on each line, or strings, `HowToStep`s and `HowToSection`s in any nesting. HTML in a
value is reduced to its text. The document's text is the name, the ingredients and the steps.
"""

import html
import re
from collections.abc import Iterator
from typing import Any

from deixis.core import Document
from deixis.formats.json_values import decode, records
from deixis.formats.recipes.page import compose
from deixis.formats.source import Source

_BREAK = re.compile(r"(?i)</(?:p|li|div|h\d)>|<br\s*/?>|[\r\n]")
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,2000}>")
_NUMBER = re.compile(r"(?i)^(?:step )?\d{1,3}[.):](?: |$)")


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each recipe."""
    values = _scripts(source.text) if source.text.lstrip().startswith("<") else records(source)
    found = [(line, r) for line, text in values for r in _recipes(decode(text, Any, source, line))]
    if not found:
        raise source.error('nothing here has the "@type" "Recipe"; give schema.org recipes')
    for line, recipe in found:
        title = " ".join(_lines(recipe.get("name")))
        listed = _lines(recipe.get("recipeIngredient") or recipe.get("ingredients"))
        steps = (_NUMBER.sub("", step) for step in _lines(recipe.get("recipeInstructions")))
        text, segments = compose(title, listed, filter(None, steps))
        document = Document(text, id=title or source.name, segments=segments)
        yield source.found(document, line, annotated=False)


def _scripts(page: str) -> Iterator[tuple[int, str]]:
    from bs4 import BeautifulSoup

    for script in BeautifulSoup(page, "html.parser").select('script[type="application/ld+json"]'):
        if "Recipe" in (text := str(script.string)):
            yield script.sourceline or 1, text


def _recipes(value: object) -> Iterator[dict[str, Any]]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case dict(node) if re.search(r"\bRecipe\b", str(node.get("@type"))):
                yield node
            case dict(node):
                waiting += reversed(node.values())
            case list(items):
                waiting += reversed(items)


def _lines(value: object) -> Iterator[str]:
    """The lines of text in a value, in order."""
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str(text):
                for line in _BREAK.split(html.unescape(text)):
                    if words := _TAG.sub("", line).split():
                        yield " ".join(words)
            case dict(node):
                fields = ("itemListElement", "item", "text", "@value", "description", "name")
                waiting.append(next(filter(None, map(node.get, fields)), None))
            case list(items):
                waiting += reversed(items)
