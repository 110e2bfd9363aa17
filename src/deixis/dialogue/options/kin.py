"""Who is what to whom, as far as one person has heard or can work out."""

from collections import Counter
from collections.abc import Iterable, Iterator

from deixis.dialogue import keys
from deixis.dialogue.ground import Ground
from deixis.dialogue.known import Fact
from deixis.dialogue.referent import Referent
from deixis.dialogue.words import (
    COUPLES,
    FAMILY,
    INVERSE,
    ROLES,
    compatible_roles,
    tie_of,
)

IMPLIED, STATED = 1, 2

# Each tie, and the pairs of ties that amount to it: a sibling's parent is one's own.
_PATHS = {
    "parent": (("sibling", "parent"), ("parent", "spouse")),
    "child": (("child", "sibling"), ("spouse", "child")),
    "sibling": (("sibling", "sibling"), ("parent", "child")),
    "spouse": (("child", "parent"),),
    "grandparent": (("sibling", "grandparent"), ("parent", "parent")),
    "grandchild": (("child", "child"),),
    "pibling": (("sibling", "pibling"), ("parent", "sibling"), ("pibling", "spouse")),
    "nibling": (("sibling", "child"),),
    "cousin": (("pibling", "child"), ("sibling", "cousin")),
    "parent-in-law": (("spouse", "parent"),),
    "child-in-law": (("child", "spouse"),),
    "sibling-in-law": (("sibling", "spouse"), ("spouse", "sibling")),
}

# A relative, and the id of the turn that says so.
_Found = Iterator[tuple[Referent, int]]


class Kin:
    """Looks up relations among those that `listener` knows."""

    def __init__(self, ground: Ground, listener: Referent) -> None:
        self._ground, self._listener = ground, listener

    def relatives(self, owner: Referent, noun: str) -> dict[Referent, tuple[int, int]]:
        """Who is the owner's `noun`: whether that is stated or implied, and by which turn."""
        found, tie = self._relatives(owner, noun), tie_of(noun) or noun
        if tie in FAMILY - COUPLES:
            return found
        return {r: how for r, how in found.items() if not self._has_ended(r, owner, tie)}

    def _relatives(self, owner: Referent, noun: str) -> dict[Referent, tuple[int, int]]:
        roles = compatible_roles(noun)
        stated = {relative: (STATED, turn) for relative, turn in self.holders(owner, roles)}
        if noun.startswith("ex-") and not stated:
            former = self.relatives(owner, noun.removeprefix("ex-"))
            return {relative: (IMPLIED, turn) for relative, (_, turn) in former.items()}
        if noun == "partner" and not stated and (spouses := self.relatives(owner, "spouse")):
            return {spouse: (IMPLIED, turn) for spouse, (_, turn) in spouses.items()}
        if not (role := ROLES.get(noun)):
            return stated
        if role.tie in FAMILY:
            stated = {r: how for r, how in stated.items() if not self.rules_out(r, owner, role.tie)}
        implied = [
            (relative, turn)
            for relative, turn in self._inverses(owner, INVERSE[role.tie])
            if relative.gender * role.gender >= 0
        ]
        # One remark may have been misheard, and everyone has but one mother.
        is_settled = (stated or implied) and role.tie != "parent"
        for first, second in () if is_settled else _PATHS.get(role.tie, ()):
            for between, _ in self._tied(owner, first):
                implied += (found for found in self._tied(between, second) if found[0] is not owner)
        return {relative: (IMPLIED, turn) for relative, turn in implied} | stated

    def holders(self, owner: Referent, roles: Iterable[str]) -> _Found:
        """Those who were said to have one of these roles for the owner."""
        for key in (keys.relation(owner.identity or "", role) for role in roles):
            for referent in self._ground.recall(self._listener, key):
                if fact := self._ground.known(self._listener, referent).facts.get(key):
                    yield referent, fact.first

    def original(self, referent: Referent) -> Referent | None:
        """The mother or father for whom this is a double, made by someone who knew less."""
        known = self._ground.known(self._listener, referent)
        if known.names or known.modifiers or len(known.relations) != 1:
            return None
        ((whose, (role, *others)),) = known.relations.items()
        if others or role not in ("mother", "father"):
            return None
        since = known.facts[keys.relation(whose, role)].first
        earlier = [
            parent
            for parent, (how, turn) in self.relatives(self._ground.referent(whose), role).items()
            if how == STATED and turn < since and parent.gender * ROLES[role].gender > 0
        ]
        return earlier[0] if len(earlier) == 1 else None

    def rules_out(self, relative: Referent, owner: Referent, tie: str) -> bool:
        """Whether another family tie is better known: a brother once called "Dad" is no father."""
        heard: Counter[str] = Counter()
        for its, is_former, fact in self._between(relative, owner):
            if its in FAMILY and not is_former:
                heard[its] += fact.sittings
        return heard[tie] < max(heard.values(), default=0)

    def _has_ended(self, relative: Referent, owner: Referent, tie: str) -> bool:
        """Whether the last word on a tie was that it is over."""
        alike = COUPLES if tie in COUPLES else {tie}
        said = [
            (f.last, is_former)
            for its, is_former, f in self._between(relative, owner)
            if its in alike
        ]
        return max(said, default=(0, False))[1]

    def _between(self, relative: Referent, owner: Referent) -> Iterator[tuple[str, bool, Fact]]:
        """Each tie that the first is said to have to the second, and whether it is a former one."""
        for one, other, is_inverse in ((relative, owner, False), (owner, relative, True)):
            known, whose = self._ground.known(self._listener, one), other.identity or ""
            for role in known.relations.get(whose, ()):
                noun = "partner" if role == "ex" else role.removeprefix("ex-")
                tie, fact = tie_of(noun) or noun, known.facts[keys.relation(whose, role)]
                if tie in INVERSE or not is_inverse:
                    yield INVERSE[tie] if is_inverse else tie, noun != role, fact

    def _tied(self, person: Referent, tie: str) -> _Found:
        yield from self.holders(person, compatible_roles(tie))
        yield from self._inverses(person, INVERSE[tie])

    def _inverses(self, person: Referent, tie: str) -> _Found:
        """Those to whom a person has this tie."""
        known = self._ground.known(self._listener, person)
        for owner, roles in known.relations.items():
            for role in roles:
                if tie_of(role) == tie:
                    fact = known.facts[keys.relation(owner, role)]
                    yield self._ground.referent(owner), fact.first
