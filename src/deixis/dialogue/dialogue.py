"""A conversation over a memory. It takes turns that the linker has read, one transaction each."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

from deixis.core import Document, Mention, Span
from deixis.dialogue.company import Company
from deixis.dialogue.ground import Ground
from deixis.dialogue.identifier import Identifier
from deixis.dialogue.memory import Memory
from deixis.dialogue.ranking import Ranker
from deixis.dialogue.record import Record
from deixis.dialogue.references import read_references
from deixis.dialogue.referent import Reference, Referent
from deixis.dialogue.revising import Reviser
from deixis.dialogue.scene import Heard
from deixis.dialogue.store import storable
from deixis.dialogue.turn import Turn

_LOOK_AHEAD = 3


def next_speakers(labels: Sequence[str]) -> list[list[str]]:
    """For each turn of a transcript, who takes the floor after its speaker."""
    following: list[list[str]] = [[] for _ in labels]
    for index in range(len(labels) - 2, -1, -1):
        change = [labels[index + 1]] * (labels[index + 1] != labels[index])
        following[index] = [*change, *following[index + 1]][:_LOOK_AHEAD]
    return following


class Dialogue:
    """Identifies the mentions of each turn, and keeps the memory in step."""

    def __init__(self, memory: Memory, ranker: Ranker) -> None:
        self._memory, self._ground = memory, Ground(memory.store.db)
        self.company, self._record = Company(self._ground), Record(self._ground)
        self._identifier = Identifier(self._ground, ranker)
        self._reviser = Reviser(self._identifier)

    @property
    def id(self) -> int | None:
        return self._ground.conversation

    @property
    def document(self) -> Document:
        return self._record.document(self._identifier.scene.log)

    def add(
        self,
        speaker: str,
        turn: Document,
        *,
        to: Sequence[str] = (),
        upcoming: Sequence[str] | None = None,
        given: Sequence[Span] = (),
        told: Mapping[Span, str] | None = None,
        time: datetime | None = None,
    ) -> Turn:
        """Resolve a turn and store it.

        Args:
            speaker: A label.
            turn: As the linker returned it.
            to: The labels of those whom it addresses.
            upcoming: Who speaks next, if that is known. They must be present already.
            given: Spans that are known to mean a person.
            told: The identities of some of those spans.
            time: When it was said; by default now.
        """
        ground, company, identifier = self._ground, self.company, self._identifier
        company.include([speaker, *to])
        references = read_references(turn, given, company.is_present)
        with self._transaction():
            arrivals = company.gather()
            ground.open_turn(company.person(speaker), speaker, storable(turn.text), time)
            company.admit(arrivals)
            for person, label in sorted(arrivals, key=lambda arrival: arrival[1] != speaker):
                self._reviser.greet(person, label)
            # A merge empties the room.
            company.admit(company.gather())
            addressees = [company.person(label) for label in to]
            heard = Heard(ground.turn, company.person(speaker), references, addressees)
            identifier.scene.open(heard)
            self._record.add(speaker, turn, len(references))
            identifier.resolve_turn(
                None if upcoming is None else [company.person(label) for label in upcoming],
                None if told is None else self._answers(references, told),
            )
            while identifier.absorbed:
                self._reviser.absorb(*identifier.absorbed.pop())
            return self._record.turn(-1, identifier.scene.log[-1])

    def correct(self, mention: Mention, who: str | None) -> Turn:
        """Give a mention, and those that followed from it, to another entity or to a new one."""
        ground, identifier = self._ground, self._identifier
        index, reference = self._record.locate(mention, identifier.scene.log)
        identity = None if who is None else self._memory.identify(who)
        with self._transaction():
            right = ground.referent(identity) if identity else ground.new(reference.type, keep=True)
            self._reviser.correct(index, reference, right)
            return self._record.turn(index, identifier.scene.log[index])

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        turns = self._identifier.scene.turn
        try:
            with self._memory.store.transaction():
                self._reviser.follow_edits()
                yield
        except BaseException:
            # Nothing of this turn was stored, so nothing of it may stay here.
            del self._identifier.scene.log[turns:]
            self._record.truncate(turns)
            self._identifier.regroup({})
            self._ground.distrust()
            self.company.restart()
            raise

    def _answers(
        self, references: list[Reference], told: Mapping[Span, str]
    ) -> dict[Reference, Referent]:
        return {
            reference: self._ground.referent(told[reference.given])
            for reference in references
            if reference.given and reference.given in told
        }
