"""A check that needs no labels: how many of the listed ingredients end up in the dish."""

from deixis.core import Mention
from deixis.formats.recipes.flow import Flow
from deixis.recipes.pantry import content_lemmas
from deixis.recipes.recipe import Recipe


def mentioned_and_reaching(recipe: Recipe) -> tuple[list[Mention], list[Mention]]:
    """The listed ingredients that the steps mention, and those of them with a path to the dish.

    An ingredient counts as mentioned if its last word is in a step, whatever the tagger found.
    """
    flow, said = Flow(recipe), set(content_lemmas(" ".join(recipe.steps)))
    listed = (mention for mention in recipe.mentions if "listed" in mention.record.attributes)
    mentioned = [m for m in listed if not said.isdisjoint(content_lemmas(m.text)[-1:])]
    ancestors: set[Mention] = set()
    waiting = [recipe.dish] if recipe.dish else []
    while waiting:
        sources = {link.source for link in flow.into[waiting.pop()]} - ancestors
        ancestors |= sources
        waiting += sources
    return mentioned, [mention for mention in mentioned if mention in ancestors]
