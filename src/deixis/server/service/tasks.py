"""Each route's work. A task's code and models are loaded when it is first asked for."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from deixis.api.resolver import Resolver, as_document
from deixis.core import Document
from deixis.formats import native, native_lines
from deixis.formats.json_values import NATIVE_MARK
from deixis.formats.losses import Losses
from deixis.server.service import bodies
from deixis.view.page import render
from deixis.view.pictures import with_picture
from deixis.view.sheets import make_sheet

if TYPE_CHECKING:
    from deixis.api.recipes import Tracker
    from deixis.dialogue import Memory
    from deixis.server.service.conversations import Conversations


class Answer(NamedTuple):
    """A JSON value, and a call that gives the documents to show in its place."""

    value: object
    shown: Callable[[], Iterable[Document]] = tuple

    def encode(self, as_page: bool) -> bytes:
        if as_page:
            return render(map(make_sheet, self.shown())).encode()
        if isinstance(self.value, Document):
            return "".join(native_lines.write([self.value], Losses())).encode()
        return msgspec.json.encode(self.value)


class Tasks:
    """The work behind the routes.

    Args:
        resolver: Serves `resolve`, `rewrite` and `chat`. The other tasks have their own models.
        memory: What all conversations share, if anything.
        threads: How many cores the other tasks use; by default all.
    """

    def __init__(
        self, resolver: Resolver, memory: Memory | None = None, threads: int | None = None
    ) -> None:
        self.resolver, self._memory, self._threads = resolver, memory, threads
        self._trackers: dict[str, Tracker] = {}

    def resolve(self, body: bodies.Resolve, resolved: Document | None = None) -> Answer:
        """Find the chains in a text and, with a picture or boxes, what each mention shows."""
        document = resolved or self.resolver.resolve(
            as_document(body.text, body.speakers),
            mentions=body.mentions,
            image=body.image,
            boxes=msgspec.to_builtins(body.boxes),
        )
        named = document if body.id is None else document.replace(id=body.id)
        return Answer(named, lambda: [with_picture(named, body.image)])

    def rewrite(self, body: bodies.Rewrite, resolved: Document | None = None) -> Answer:
        """Replace pronouns by what they refer to."""
        document = resolved or self.resolver.resolve(body.text)
        text, offsets = document.rewrite(offsets=True, min_score=body.min_score, nouns=body.nouns)
        replacements = list(map(bodies.Replacement, offsets.new, offsets.old, strict=True))
        return Answer(bodies.Rewritten(text, replacements, document.notice))

    def chat(self, body: bodies.Chat) -> Answer:
        """Resolve turns of a dialogue."""
        key, chat, turns = self._conversations.add(body)
        notice = next(filter(None, (turn.document.notice for turn in turns)), None)
        value = bodies.Chatted(key, [turn.to_dict() for turn in turns], notice)
        return Answer(value, lambda: [chat.document.replace(notice=notice)])

    def events(self, body: bodies.Events) -> Answer:
        """Find which mentions in a set of articles are the same event."""
        from deixis.api.events import link_events

        corpus = link_events(
            body.texts, mentions=body.mentions, entities=body.entities, threads=self._threads
        )
        return Answer(bodies.Linked(NATIVE_MARK, native.VERSION, list(corpus)), lambda: corpus)

    def recipe(self, body: bodies.Recipe) -> Answer:
        """Follow the food through a recipe."""
        from deixis.api.recipes import Tracker

        if body.scheme not in self._trackers:
            self._trackers[body.scheme] = Tracker(scheme=body.scheme, threads=self._threads)
        recipe = self._trackers[body.scheme].track(body.text)
        return Answer(recipe, lambda: [recipe])

    def relate(self, body: bodies.Relate) -> Answer:
        """Predict the preposition between each two boxes."""
        from deixis.api.vision import relate

        found = relate(msgspec.to_builtins(body.boxes), size=body.size, top=body.top)
        relations = [bodies.Relation(r.trajector.id, r.landmark.id, r.prepositions) for r in found]
        return Answer(bodies.Related(relations))

    @cached_property
    def _conversations(self) -> Conversations:
        from deixis.server.service.conversations import Conversations

        return Conversations(self.resolver, self._memory)
