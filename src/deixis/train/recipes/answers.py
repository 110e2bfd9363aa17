"""Reads a labelled document as nodes, and answers the linker's questions from its links."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from deixis.core import Document, Mention
from deixis.formats.recipes import scheme
from deixis.formats.recipes.flow import Event, Flow
from deixis.recipes.graph import Action, Phrase, Product
from deixis.recipes.memory import Row
from deixis.recipes.words import Words

# For each classifier, its rows and their answers.
Examples = dict[str, list[tuple[Row, bool]]]


class Oracle:
    """A `Judge` that knows the answers, and keeps each row that it is asked about."""

    def __init__(self, document: Document, words: Words, examples: Examples) -> None:
        self._examples, self._flow = examples, Flow(document)
        written = [mention for mention in document.mentions if mention.kind != "hidden"]
        ranges = ((words.range(m.start, m.end), m) for m in reversed(written))
        self._mentions = {first: mention for (first, stop), mention in ranges if first < stop}
        self._events = {event.verb: event for event in self._flow.events}
        self._clauses = {m: event for event in self._flow.events for m in event.arguments}
        # Without an `event` attribute, a mention belongs to the verb whose input or result it is.
        users = defaultdict(list)
        for event in self._flow.events:
            for mention in (*event.inputs, *event.results):
                users[mention].append(event)
        is_stated = bool(self._clauses)
        for mention in written:
            events = users[mention] or (not is_stated and users[self._flow.state(mention)]) or []
            near = [e for e in events if _sentence(e.verb, words) == _sentence(mention, words)]
            before = [event for event in near if event.verb.start < mention.start]
            if near and mention not in self._clauses:
                self._clauses[mention] = before[-1] if before else near[0]

    def __call__(self, head: str, rows: list[Row], pairs: Sequence[tuple[Any, Any]]) -> list[float]:
        answers = [bool(getattr(self, f"_{head}")(*pair)) for pair in pairs]
        self._examples.setdefault(head, []).extend(zip(rows, answers, strict=True))
        return list(map(float, answers))

    def _event(self, action: Action) -> Event:
        return self._events[self._mentions[action.first]]

    def _result(self, product: Product) -> Mention | None:
        results = self._event(product.action).results
        return results[min(product.index, len(results) - 1)] if results else None

    def _attachment(self, phrase: Phrase, action: Action | None) -> bool:
        return self._clauses.get(self._mentions[phrase.first]) is (action and self._event(action))

    def _antecedent(self, phrase: Phrase, option: Action | Product | None) -> bool:
        link = self._flow.naming(self._mentions[phrase.first])
        if link is None or option is None:
            return link is None and option is None
        if isinstance(option, Action):
            return link.source in self._event(option).results
        return link.source is self._result(option)

    def _omission(self, action: Action, product: Product) -> bool:
        return self._result(product) in [self._flow.state(m) for m in self._event(action).inputs]

    def _part(self, phrase: Phrase, _: object) -> bool:
        link = self._flow.naming(self._mentions[phrase.first])
        return link is not None and link.type == scheme.MERONYMY

    def _split(self, action: Action, _: None) -> bool:
        return self._event(action).relation == scheme.SEPARATION

    def _move(self, action: Action, _: None) -> bool:
        return self._event(action).relation == scheme.LOCATION


def _sentence(mention: Mention, words: Words) -> int | None:
    first, stop = words.range(mention.start, mention.end)
    return words.sentences[first] if first < stop else None
