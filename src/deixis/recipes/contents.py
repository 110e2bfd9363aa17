"""Which ingredients each mention of a recipe holds."""

from graphlib import CycleError, TopologicalSorter

from deixis.core import Document, InputError, Mention
from deixis.formats.recipes.flow import Event, Flow
from deixis.formats.recipes.scheme import FOOD, MERONYMY, SEPARATION
from deixis.recipes.lexicon import KINDS
from deixis.recipes.pantry import content_lemmas


class Contents:
    """An ingredient is an entry in the list, or else the mention with which a food comes in."""

    def __init__(self, document: Document, flow: Flow) -> None:
        self._flow = flow
        self.ingredients = [
            mention
            for mention in document.mentions
            if mention.entity.type == FOOD and mention.kind != "hidden" and not flow.into[mention]
            if flow.out_of[mention] or "listed" in mention.record.attributes
        ]
        # Sets of ingredients are bit masks.
        self._held = {mention: 1 << place for place, mention in enumerate(self.ingredients)}
        self._with_lemma: dict[str, int] = {}
        for mention, bit in self._held.items():
            for lemma in content_lemmas(mention.text):
                self._with_lemma[lemma] = self._with_lemma.get(lemma, 0) | bit
        before = {m: [link.source for link in flow.into[m]] for m in document.mentions}
        try:
            self.order = list(TopologicalSorter(before).static_order())
        except CycleError as error:
            place = f"{document.id or 'the recipe'}, step {flow.step(error.args[1][0])}"
            raise InputError(f"{place}: the links form a cycle; remove one") from error
        for mention in self.order:
            if mention not in self._held:
                self._held[mention] = self._gather(mention)

    def of(self, *mentions: Mention) -> list[Mention]:
        held = 0
        for mention in mentions:
            held |= self._held[mention]
        return [self.ingredients[i] for i, bit in enumerate(reversed(f"{held:b}")) if bit == "1"]

    def holds(self, mention: Mention, ingredients: list[Mention]) -> bool:
        return any(self._held[mention] & self._held[ingredient] for ingredient in ingredients)

    def _gather(self, mention: Mention) -> int:
        links, held = self._flow.into[mention], 0
        for link in links:
            held |= self._held[link.source]
        if event := self._flow.maker.get(mention):
            if event.relation == SEPARATION and (part := self._taken(event, held)):
                return part if mention is event.results[0] else held & ~part
            if event.name in ("drain", "strain") and event.relation != SEPARATION:
                return held & ~self._with_lemma.get("water", 0) or held
        elif any(link.type == MERONYMY for link in links):
            return self._named(mention, held) or held
        return held

    def _named(self, mention: Mention, held: int) -> int:
        """The ingredients that a mention picks out: by its words, or else by their kind."""
        lemmas = content_lemmas(mention.text)
        named = held if lemmas and lemmas[-1] in self._with_lemma else 0
        for lemma in reversed(lemmas):
            named = named & self._with_lemma.get(lemma, 0) or (named if lemma != lemmas[-1] else 0)
        for member in KINDS.get(lemmas[-1], ()) if lemmas and not named else ():
            named |= held & self._with_lemma.get(member, 0)
        return named

    def _taken(self, event: Event, held: int) -> int:
        """What a separation takes out whole; nothing if it takes a share of everything."""
        part = 0
        for food in event.foods:
            link = self._flow.naming(food)
            is_taken = link and (link.type == MERONYMY or link.source is event.results[0])
            if is_taken and "portion" not in food.record.attributes:
                part |= self._named(food, held)
        return part if part != held else 0
