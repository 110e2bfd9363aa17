"""Reads the events of a recipe from a document's mentions and links."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from deixis.core import Document, Link, Mention
from deixis.formats.recipes.scheme import CHANGES, CONTAINER, FOOD, NAMING, TOOL


@dataclass(eq=False)
class Event:
    """One action of a recipe.

    Attributes:
        step: The number of its step, from 1.
        inputs: What goes in: written mentions, and earlier results where nothing names them.
        results: What comes out, as hidden mentions.
        relation: That of the links from the inputs to the results.
        arguments: The mentions written in its clause.
    """

    verb: Mention
    step: int
    inputs: list[Mention] = field(default_factory=list)
    results: list[Mention] = field(default_factory=list)
    relation: str | None = None
    arguments: list[Mention] = field(default_factory=list)
    omitted: list[Mention] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The verb's lemma."""
        return self.verb.entity.name

    @property
    def negated(self) -> bool:
        return "negated" in self.verb.record.attributes

    @property
    def tools(self) -> list[Mention]:
        return self._of_type(TOOL)

    @property
    def containers(self) -> list[Mention]:
        return self._of_type(CONTAINER)

    @property
    def foods(self) -> list[Mention]:
        return self._of_type(FOOD)

    def _of_type(self, type: str) -> list[Mention]:
        return [mention for mention in self.arguments if mention.entity.type == type]


class Flow:
    """A document's events in text order, and its links by their ends."""

    def __init__(self, document: Document) -> None:
        self.into: dict[Mention, list[Link]] = defaultdict(list)
        self.out_of: dict[Mention, list[Link]] = defaultdict(list)
        for link in document.links:
            self.into[link.target].append(link)
            self.out_of[link.source].append(link)
        self._step_starts = [s.start for s in document.segments if s.kind == "step"]
        self.events = [Event(m, self.step(m)) for m in document.mentions if m.kind == "verb"]
        by_end = {event.verb.end: event for event in self.events}
        by_id = {str(event.verb.id): event for event in self.events}
        self.maker: dict[Mention, Event] = {}
        for mention in document.mentions:
            if mention.kind == "hidden" and mention.start in by_end:
                self.maker[mention] = by_end[mention.start]
                by_end[mention.start].results.append(mention)
            elif event := by_id.get(mention.record.attributes.get("event", "")):
                event.arguments.append(mention)
        for event in self.events:
            links = [k for result in event.results for k in self.into[result] if k.type in CHANGES]
            event.inputs = list(dict.fromkeys(link.source for link in links))
            event.relation = links[0].type if links else None
            named = {link.source for m in event.arguments for link in self.into[m]}
            event.omitted = [m for m in event.inputs if m.kind == "hidden" and m not in named]

    def step(self, mention: Mention) -> int:
        """The number of a mention's step, from 1; 0 before the first."""
        return bisect_right(self._step_starts, mention.start)

    def naming(self, mention: Mention) -> Link | None:
        """The link from the result that a written mention names, if it names one."""
        links = self.into[mention] if mention.kind != "hidden" else ()
        return next((k for k in links if k.type in NAMING and k.source.kind == "hidden"), None)

    def state(self, mention: Mention) -> Mention:
        """The result that a mention stands for, or else the mention."""
        link = self.naming(mention)
        return link.source if link else mention
