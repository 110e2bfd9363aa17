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
# Python refuses to turn thousands of digits into a number.
_HUGE_REFERENCE = re.compile(r"#\d{101}")
_WRAPPER = re.compile(r"^(?://|/\*)? ?<!\[CDATA\[ ?(?:\*/)?|(?://|/\*)? ?\]\]> ?(?:\*/)?$")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_ESCAPES = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t"})
_NUMBER = re.compile(r"(?i)^(?:step )?\d{1,3}[.):](?: |$)")


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each recipe."""
    if _HUGE_REFERENCE.search(source.text):
        raise source.error("a character reference, &#…, has over 100 digits; correct it")
    values = _scripts(source) if source.text.lstrip().startswith("<") else records(source)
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


def _scripts(source: Source) -> Iterator[tuple[int, str]]:
    """A page's JSON. Sites wrap it in comments and break lines within its strings."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(source.text, "html.parser")
    for script in page.select('script[type="application/ld+json"]'):
        if "Recipe" in (text := _WRAPPER.sub("", str(script.string).strip())):
            yield script.sourceline or 1, _STRING.sub(lambda s: s[0].translate(_ESCAPES), text)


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
