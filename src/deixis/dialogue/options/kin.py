"""Who is what to whom, as far as one person has heard or can work out."""

from collections.abc import Iterable, Iterator

from deixis.dialogue import keys
from deixis.dialogue.ground import Ground
from deixis.dialogue.referent import Referent
from deixis.dialogue.words import INVERSE, ROLES, compatible_roles

IMPLIED, STATED = 1, 2

_SHARED_BY_SIBLINGS = ("parent", "grandparent", "sibling")

# A relative, and the id of the turn that says so.
_Found = Iterator[tuple[Referent, int]]


class Kin:
    """Looks up relations among those that `listener` knows."""

    def __init__(self, ground: Ground, listener: Referent) -> None:
        self._ground, self._listener = ground, listener

    def relatives(self, owner: Referent, noun: str) -> dict[Referent, tuple[int, int]]:
        """Who is the owner's `noun`: whether that is stated or implied, and by which turn."""
        roles = compatible_roles(noun)
        stated = {relative: (STATED, turn) for relative, turn in self.holders(owner, roles)}
        if not (role := ROLES.get(noun)):
            return stated
        implied = list(self._inverses(owner, INVERSE[role.tie]))
        if role.tie in _SHARED_BY_SIBLINGS and not stated:
            siblings = self.holders(owner, compatible_roles("sibling"))
            for sibling, _ in (*siblings, *self._inverses(owner, "sibling")):
                implied += self.holders(sibling, roles)
        return {relative: (IMPLIED, turn) for relative, turn in implied} | stated

    def holders(self, owner: Referent, roles: Iterable[str]) -> _Found:
        """Those who were said to have one of these roles for the owner."""
        for key in (keys.relation(owner.identity or "", role) for role in roles):
            for referent in self._ground.recall(self._listener, key):
                if fact := self._ground.known(self._listener, referent).facts.get(key):
                    yield referent, fact.first

    def _inverses(self, person: Referent, tie: str) -> _Found:
        """Those to whom a person has this tie."""
        known = self._ground.known(self._listener, person)
        for owner, roles in known.relations.items():
            for role in roles:
                if role in ROLES and ROLES[role].tie == tie:
                    fact = known.facts[keys.relation(owner, role)]
                    yield self._ground.referent(owner), fact.first
