"""Counts what lies on the graph's path from a phrase to a later state."""

from deixis.formats.recipes.scheme import AGGREGATION, FOOD, IDENTITY
from deixis.recipes.graph import Action, Graph, Phrase, Product
from deixis.recipes.lexicon import VERB_CLASS

COUNTED = ("heat", "mix", "prepare", "add", "shape", "wait", "part")
_NO_PATH = (-1,) * (4 + len(COUNTED))
_FARTHEST = 50


class Paths:
    """What happens in the graph between one mention and a later one."""

    def __init__(self, graph: Graph) -> None:
        self._next: dict[Phrase | Product, list[Product]] = {}
        self._named: dict[Phrase | Product, list[Phrase]] = {}
        self._reached: dict[Phrase, dict[Phrase | Product, tuple[int, ...]]] = {}
        for action in graph.actions:
            for product in action.products:
                for item in product.inputs:
                    self._next.setdefault(item, []).append(product)
        for phrase in graph.phrases:
            if phrase.source and phrase.type == FOOD:
                self._named.setdefault(phrase.source, []).append(phrase)

    def between(
        self, earlier: Phrase | None, before: int, state: Phrase | Product | None
    ) -> tuple[int, ...]:
        """Counts of actions, names for the whole, names for a part, merges and classes of verb."""
        if not earlier or not state:
            return _NO_PATH
        if earlier not in self._reached:
            self._reached[earlier] = self._follow(earlier)
        counts = self._reached[earlier].get(state)
        if counts is None:
            return _NO_PATH
        return self._passing(counts, state, earlier, before)

    def _passing(
        self, counts: tuple[int, ...], state: Phrase | Product, start: Phrase, before: float
    ) -> tuple[int, ...]:
        names = [p for p in self._named.get(state, ()) if start.first < p.first < before]
        wholes = sum(phrase.relation == IDENTITY for phrase in names)
        return (counts[0], counts[1] + wholes, counts[2] + len(names) - wholes, *counts[3:])

    def _follow(self, phrase: Phrase) -> dict[Phrase | Product, tuple[int, ...]]:
        waiting: list[Phrase | Product] = [phrase.source or phrase]
        reached = {waiting[0]: (0,) * len(_NO_PATH)}
        for state in waiting:
            counts = self._passing(reached[state], state, phrase, float("inf"))
            for product in self._next.get(state, ()):
                if product not in reached and len(reached) < _FARTHEST:
                    reached[product] = tuple(
                        map(sum, zip(counts, counts_of(product.action), strict=True))
                    )
                    waiting.append(product)
        return reached


def counts_of(action: Action) -> tuple[int, ...]:
    """What one action adds to the counts of a path."""
    kind = VERB_CLASS.get(action.verb)
    return (1, 0, 0, action.relation == AGGREGATION, *(kind == name for name in COUNTED))
