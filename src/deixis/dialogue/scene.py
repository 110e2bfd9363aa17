"""The course of one conversation: who has spoken to whom, and what came up lately."""

from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from deixis.dialogue.referent import Reference, Referent

NEVER = -1000
_RECENT = 8


class Heard(NamedTuple):
    """A turn: its id in the memory, its speaker, its mentions and the people it was said to."""

    id: int
    speaker: Referent
    references: list[Reference]
    addressees: list[Referent]


@dataclass(slots=True)
class Trace:
    """When an entity last did or underwent each thing, counted in turns, and how often.

    Attributes:
        talked_of: When it was last mentioned in the third person, by `by`, with `last`.
        described: The same, counting only names and nouns.
        is_given: Whether the caller has said of one of those mentions that it means a person.
        support: The id of the last turn that spoke of it or, failing that, in which it spoke.
        called: The last vocative for it in the current turn.
    """

    spoke: int = NEVER
    turns: int = 0
    addressed: int = NEVER
    addressed_by: Referent | None = None
    addressee: Referent | None = None
    talked_of: int = NEVER
    described: int = NEVER
    mentions: int = 0
    is_given: bool = False
    last: Reference | None = None
    by: Referent | None = None
    support: int | None = None
    called: Reference | None = None


class Scene:
    """State that follows from the turns so far, and can be built again after a correction.

    Attributes:
        subject: The current turn's latest subject that is a person.
        called: Those whom the current turn has called to.
    """

    def __init__(self) -> None:
        self.log: list[Heard] = []
        self.traces: dict[Referent, Trace] = defaultdict(Trace)
        # Each chain's referents; like `_recent`, with the latest last.
        self.chains: dict[int | None, dict[Referent, None]] = defaultdict(dict)
        self.speakers: deque[Referent] = deque(maxlen=4)
        self.we: dict[Referent, tuple[Referent, int]] = {}
        self._recent: dict[Referent, None] = {}
        self.subject: Reference | None = None
        self.called: dict[Referent, None] = {}

    @property
    def turn(self) -> int:
        return len(self.log)

    @property
    def speaker(self) -> Referent:
        return self.log[-1].speaker

    def recent(self) -> list[Referent]:
        """The people who were last talked of, latest first."""
        return list(islice(reversed(self._recent), _RECENT))

    def linked(self, reference: Reference) -> Referent | None:
        """What the mention before this one in the linker's chain meant."""
        return next(reversed(self.chains.get(reference.chain, {})), None)

    def open(self, heard: Heard) -> None:
        """Begin a turn."""
        if self.log:
            self._close(self.log[-1])
        self.log.append(heard)
        self.subject, self.called = None, {}
        if not self.speakers or self.speakers[0] is not heard.speaker:
            self.speakers.appendleft(heard.speaker)

    def note(self, reference: Reference) -> None:
        """Take in a mention that has been resolved."""
        referent, speaker = reference.referent, self.speaker
        assert referent
        trace = self.traces[referent]
        if reference.chain is not None:
            _to_end(self.chains[reference.chain], referent)
        if reference.grammar == "subject" and referent.is_being:
            self.subject = reference
        if reference.is_vocative:
            self.called[referent] = None
        if reference.addresses:
            trace.addressed, trace.addressed_by = self.turn, speaker
            trace.called = reference if reference.is_vocative else trace.called
            self.traces[speaker].addressee = referent
        elif speaker in referent.members:
            self.we[speaker] = referent, self.turn
        elif reference.form != "i":
            trace.talked_of, trace.last, trace.by = self.turn, reference, speaker
            trace.mentions += 1
            trace.is_given |= reference.given is not None
            if reference.form != "he":
                trace.described = self.turn
            if referent.is_being and not referent.plural:
                _to_end(self._recent, referent)

    def replayed(self, replacements: dict[Referent, Referent]) -> Scene:
        """The scene as it would stand had some referents been others."""
        scene = Scene()
        for heard in self.log:
            speaker, *addressees = (
                replacements.get(r, r) for r in (heard.speaker, *heard.addressees)
            )
            scene.open(heard._replace(speaker=speaker, addressees=addressees))
            for reference in sorted(heard.references, key=lambda reference: reference.word):
                if referent := reference.referent:
                    referent.members = tuple(replacements.get(m, m) for m in referent.members)
                    reference.referent = replacements.get(referent, referent)
                    scene.note(reference)
        return scene

    def _close(self, heard: Heard) -> None:
        trace = self.traces[heard.speaker]
        trace.spoke, trace.turns = self.turn, trace.turns + 1
        if not trace.mentions:
            trace.support = heard.id
        for reference in heard.references:
            if reference.referent:
                trace = self.traces[reference.referent]
                trace.called = None
                if reference.form not in ("i", "you"):
                    trace.support = heard.id


def _to_end(ordered: dict[Referent, None], referent: Referent) -> None:
    ordered.pop(referent, None)
    ordered[referent] = None
