"""Turns a linked graph into the records of a document."""

from collections.abc import Mapping
from typing import Any

from deixis.core import Document
from deixis.formats.recipes.scheme import AGGREGATION, EVENT, FOOD, IDENTITY, Builder
from deixis.recipes.graph import Action, Graph, Phrase, Product
from deixis.recipes.matching import match_ingredients
from deixis.recipes.pantry import Ingredient


def as_records(
    graph: Graph,
    ingredients: list[Ingredient],
    names: Mapping[Product, str] | None = None,
    *,
    through_mentions: bool = True,
    **fields: Any,
) -> Document:
    """Build the document, with these other fields.

    Args:
        graph: The linked graph.
        ingredients: The list of ingredients.
        names: Paraphrases to use instead of the prefix form.
        through_mentions: Whether a result enters an event by way of the mention that names it.
            In CUTL's files it enters directly.
        **fields: Those of `Document`.
    """
    words, builder = graph.words, Builder()
    ids: dict[Ingredient | Action | Phrase | Product, int] = {}
    for ingredient in ingredients:
        ids[ingredient] = builder.mention(ingredient.span, FOOD, attributes={"listed": "yes"})
    for action in graph.actions:
        attributes = {"negated": "yes"} if action.negated else {}
        attributes |= {"during": str(ids[action.during])} if action.during else {}
        verb = words.span(action.first, action.stop)
        name = "".join(words.lower[action.first : action.stop - 1]).rstrip("-")
        name = f"{name}-{action.verb}".lstrip("-")
        ids[action] = builder.mention(
            verb, EVENT, "verb", name=name, score=_rounded(action.score), attributes=attributes
        )
        for product in action.products:
            ids[product] = builder.result(
                verb,
                paraphrase=(names or {}).get(product) or str(product.name),
                attributes={"dish": "yes"} if product is graph.dish else {},
            )
    for phrase in graph.phrases:
        attributes = {"event": str(ids[phrase.action])} if phrase.action else {}
        attributes |= {"portion": "yes"} if phrase.cues.is_portion else {}
        ids[phrase] = builder.mention(
            words.span(phrase.first, phrase.stop),
            phrase.type,
            "pronoun" if phrase.cues.is_pronoun else "noun",
            head=words.span(phrase.stop - 1, phrase.stop),
            score=_rounded(phrase.score),
            attributes=attributes,
        )
    entries: dict[Phrase | Action, list[tuple[Ingredient, str]]] = {}
    for ingredient, place, relation in match_ingredients(graph, ingredients):
        entries.setdefault(place, []).append((ingredient, relation))

    def link_phrase(phrase: Phrase) -> None:
        for ingredient, relation in entries.get(phrase, ()):
            builder.link(ids[ingredient], ids[phrase], relation)
        if phrase.source and phrase.relation:
            score = _rounded(phrase.link_score)
            builder.link(ids[phrase.source], ids[phrase], phrase.relation, score=score)

    for action in graph.actions:
        own = [phrase for phrase in action.phrases if phrase.source in action.products]
        for phrase in action.phrases:
            if phrase not in own:
                link_phrase(phrase)
        naming = {p.source: p for p in reversed(action.phrases) if p.relation == IDENTITY}
        relation = AGGREGATION if action in entries else action.relation or ""
        for product in action.products:
            for ingredient, _ in entries.get(action, ()):
                builder.link(ids[ingredient], ids[product], relation, action.verb)
            for item in product.inputs:
                source = naming.get(item, item) if through_mentions else item
                score = _rounded(action.inputs[item])
                builder.link(ids[source], ids[product], relation, action.verb, score)
        for phrase in own:
            link_phrase(phrase)
    for phrase in graph.phrases:
        if not phrase.action:
            link_phrase(phrase)
    return builder.document(words.text, **fields)


def _rounded(score: float) -> float:
    return round(score, 3)
