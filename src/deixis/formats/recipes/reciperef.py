"""RecipeRef's JSON lines (Fang, Baldwin and Verspoor 2022), read only.

Each pair `[anaphor, antecedent]` becomes a link from the antecedent. Its label is the corpus's own,
and its type the nearest of the seven relations. The links skip the hidden results between the two.
"""

from collections.abc import Iterator
from typing import Annotated

import msgspec

from deixis.core import Document, Segment
from deixis.formats.json_values import decode, invalid, records
from deixis.formats.recipes.scheme import (
    AGGREGATION,
    FOOD,
    IDENTITY,
    MERONYMY,
    TRANSFORMATION,
    Builder,
)
from deixis.formats.source import Source
from deixis.text.segmentation import join_tokens

SCHEME = "reciperef"
LABELS = {
    IDENTITY: "Coreference",
    TRANSFORMATION: "Transformed",
    MERONYMY: "Ingredient_without-state-change_associated",
    AGGREGATION: "Ingredient_with-state-change_associated",
}
_Side = Annotated[list[tuple[int, int]], msgspec.Meta(max_length=1)]


class _Record(msgspec.Struct):
    doc_key: str | int
    sentences: list[list[str]]


def read(source: Source) -> Iterator[Document]:
    """Yield each recipe, with a step for each sentence."""
    for line, text in records(source):
        record, fields = decode(text, _Record, source, line), decode(text, dict, source, line)
        try:
            pairs = {
                relation: msgspec.convert(fields.get(label, []), list[tuple[_Side, _Side]])
                for relation, label in LABELS.items()
            }
        except msgspec.ValidationError as error:
            raise invalid(error, source, line) from error
        if not all(all(pair) for some in pairs.values() for pair in some):
            source.leave_out("a pair lacks one of its spans", line)
            pairs = {relation: list(filter(all, some)) for relation, some in pairs.items()}
        plain, builder, ids = join_tokens(record.sentences), Builder(), {}
        for first, last in sorted({s for some in pairs.values() for pair in some for (s,) in pair}):
            if not 0 <= first <= last < len(plain.tokens):
                raise source.error(
                    f"the span [{first}, {last}] is outside the recipe; fix it", line
                )
            span = plain.tokens[first].start, plain.tokens[last].end
            ids[first, last] = builder.mention(span, FOOD)
        for relation, some in pairs.items():
            for (anaphor,), (antecedent,) in some:
                builder.link(ids[antecedent], ids[anaphor], relation, LABELS[relation])
        steps = tuple(Segment(s.start, s.end, kind="step") for s in plain.segments)
        document = builder.document(
            plain.text, id=str(record.doc_key), scheme=SCHEME, tokens=plain.tokens, segments=steps
        )
        yield source.found(document, line)
