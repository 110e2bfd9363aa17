"""The JSON lines of R2VQ's pilot, read only.

Verbs, ingredients and props become mentions, and those of an event get its `event` attribute. An
instantiation becomes the event's result, identical with the ingredient that it produced. Props
that are not in the text have no place, so they are left out.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from deixis.core import Document, Segment, Span
from deixis.formats.json_values import decode, records
from deixis.formats.recipes.scheme import CONTAINER, EVENT, FOOD, IDENTITY, TOOL, Builder
from deixis.formats.source import Source

SCHEME = "r2vq"
_STEP = re.compile(r"(?m)^(?:\d+\. )?(\S.*)")


class _Item(Struct):
    aid: str
    offset: list[Span] | None = None
    name: str | None = None
    usage: str | None = None


class _Event(Struct):
    verb: _Item
    ingredients: list[_Item] = []
    props: list[_Item] = []


class _Instantiation(Struct):
    ingredient: _Item
    event: _Event


class _Record(Struct):
    title: str
    content: str
    steps_offset: list[int]
    verbs: list[_Item]
    ingredients: list[_Item]
    props: list[_Item]
    events: list[_Event]
    instantiations: list[_Instantiation] = []
    ingredients_list: list[str] = []


def read(source: Source) -> Iterator[Document]:
    """Yield each recipe. Its list of ingredients is in the metadata."""
    for line, text in records(source):
        yield source.found(_document(decode(text, _Record, source, line), source, line), line)


def _document(record: _Record, source: Source, line: int) -> Document:
    shift, spans = next(iter(record.steps_offset), 0), {}
    for item in (*record.verbs, *record.ingredients, *record.props):
        if item.offset and item.offset[0][0] >= 0:
            start, end = spans[item.aid] = item.offset[0][0] - shift, item.offset[-1][1] - shift
            if not 0 <= start < end <= len(record.content):
                raise source.error(f"{item.aid} lies outside the content; fix its offset", line)
    builder = Builder()
    ids = {
        verb.aid: builder.mention(spans[verb.aid], EVENT, "verb", name=verb.name)
        for verb in record.verbs
        if verb.aid in spans
    }
    clauses = {
        item.aid: {"event": str(ids[event.verb.aid])}
        for event in reversed(record.events)
        for item in (*event.ingredients, *event.props)
        if event.verb.aid in ids
    }
    props = [(prop, TOOL if prop.usage == "tool" else CONTAINER) for prop in record.props]
    for item, type in [(food, FOOD) for food in record.ingredients] + props:
        if item.aid in spans:
            attributes = clauses.get(item.aid, {})
            ids[item.aid] = builder.mention(spans[item.aid], type, attributes=attributes)
    results: dict[str, int] = {}
    for made in record.instantiations:
        verb, product = made.event.verb.aid, made.ingredient.aid
        if verb in ids and product in ids:
            if verb not in results:
                results[verb] = builder.result(spans[verb])
            builder.link(results[verb], ids[product], IDENTITY)
    steps = tuple(Segment(*step.span(1), kind="step") for step in _STEP.finditer(record.content))
    metadata = {"ingredients": record.ingredients_list}
    return builder.document(
        record.content, id=record.title, scheme=SCHEME, segments=steps, metadata=metadata
    )
