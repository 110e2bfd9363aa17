"""What one person knows of one entity."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from deixis.dialogue import keys
from deixis.dialogue.names import Name, parse_name

_FIRST = attrgetter("first")


class Fact(NamedTuple):
    """In how many sittings someone heard a cue, and the ids of the first and last such turns."""

    words: str | None
    sittings: int
    first: int
    last: int


@dataclass(slots=True)
class Known:
    """Facts by their keys, and the same sorted by kind.

    Attributes:
        relations: Its roles, by their owner's identity.
        last: The id of the latest turn that is known to concern it.
        is_named: Whether it has a name other than a label such as "user".
    """

    facts: dict[str, Fact] = field(default_factory=dict)
    names: list[Name] = field(default_factory=list)
    relations: dict[str, list[str]] = field(default_factory=dict)
    modifiers: set[str] = field(default_factory=set)
    last: int | None = None
    is_named: bool = False
    _shown: str | None = None

    @property
    def name(self) -> str | None:
        """The name to show, as it was first said."""
        if self._shown is None and self.names:
            # Of two in one turn, the longer is less likely a nickname.
            longest = sorted(self.names, key=lambda name: -len(name.whole))
            facts = sorted((self.facts[keys.NAME + n.whole] for n in longest), key=_FIRST)
            self._shown = keys.fullest(fact.words or "" for fact in facts)
        return self._shown

    def add(self, key: str, fact: Fact) -> None:
        if self.last is None or fact.last > self.last:
            self.last = fact.last
        if old := self.facts.get(key):
            first, last = min(old.first, fact.first), max(old.last, fact.last)
            self.facts[key] = Fact(old.words, old.sittings + fact.sittings, first, last)
            return
        self.facts[key] = fact
        kind, value = key[:2], key[2:]
        if kind == keys.NAME:
            self.names.append(parse_name(value))
            self.is_named |= not self.names[-1].is_placeholder
            self._shown = None
        elif kind == keys.RELATION:
            owner, role = value.split(" ", 1)
            self.relations.setdefault(owner, []).append(role)
        elif kind == keys.MODIFIER:
            self.modifiers.add(value)
