"""One mention's view of the conversation and the memory, through its speaker's eyes."""

from collections.abc import Iterable

from deixis.dialogue import keys
from deixis.dialogue.ground import Ground
from deixis.dialogue.known import Known
from deixis.dialogue.names import best_match, parse_name
from deixis.dialogue.options.kin import Kin
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import NEVER, Scene
from deixis.dialogue.words import FAMILY, HOUSEHOLD, OPEN_TIES, canonical, compatible_roles, tie_of

_MOST_PRESENT = 12


class Query:
    """Gathers referents, and the evidence for each.

    Attributes:
        chain: What the linker takes the mention for, if anything.
        related: Who has the mention's relation to its owner, how surely, and by which turn.
        surname: The owner's, if the mention is of a relative who may well share it.
        key: Under this, the memory counts the uses of the mention's own words.
    """

    def __init__(
        self, reference: Reference, owner: Referent | None, scene: Scene, ground: Ground
    ) -> None:
        self.reference, self.owner, self.scene, self.ground = reference, owner, scene, ground
        self.speaker, self.kin = scene.speaker, Kin(ground, scene.speaker)
        self.name = parse_name(reference.name) if reference.name else None
        self.chain = [linked] if (linked := scene.linked(reference)) else []
        noun = reference.noun or ""
        self.role, self.tie = canonical(noun), tie_of(noun)
        self.related: dict[Referent, tuple[int, int]] = {}
        self.surname, self.key = None, keys.NOUN + noun
        if owner and noun:
            group = reference.owner.referent if reference.owner else None
            for one in (group.members[:_MOST_PRESENT] if group else ()) or [owner]:
                self.related |= self.kin.relatives(one, noun)
            surnames = (n.words[-1] for n in self.known(owner).names if len(n.words) > 1)
            self.surname = next(surnames, None) if self.tie in HOUSEHOLD else None
            self.key = keys.relation(owner.identity or "", self.role)
        if self.name:
            self.key = keys.NAME + self.name.whole

    def known(self, referent: Referent | None) -> Known:
        assert referent
        return self.ground.known(self.speaker, referent)

    def recall(self, *sought: str) -> list[Referent]:
        return [referent for key in sought for referent in self.ground.recall(self.speaker, key)]

    def present(self) -> list[Referent]:
        """In a crowd, those who spoke last; a name still finds any of the others."""
        present = list(self.ground.present)
        if len(present) > _MOST_PRESENT:
            present.sort(key=lambda person: -self.scene.traces[person].spoke)
        return present[:_MOST_PRESENT]

    def at_hand(self) -> list[Referent]:
        """The people who were last talked of, and those who are present."""
        return [*self.scene.recent(), *self.present()]

    def familiar(self, found: list[Option]) -> list[Option]:
        """The absent whom the speaker knows well, unless someone was named a moment ago."""
        scene, held = self.scene, {option.referent for option in found}
        for referent in self.chain:
            is_fresh_in_mind = referent in held and scene.traces[referent].talked_of == scene.turn
            if is_fresh_in_mind and self.known(referent).is_named:
                return []
        others = [r for r in self.ground.familiar(self.speaker) if r not in held and self.agrees(r)]
        described = (r for r in others if (known := self.known(r)).names or known.relations)
        return self.weigh(described, third_person=True)

    def belongs_to_another(self, referent: Referent) -> bool:
        """Ben's sister is not Ana's, unless something says so, and Ana's mother is not her aunt."""
        if not (self.owner and self.role) or referent in self.related or self.tie in OPEN_TIES:
            return False
        relations = self.known(referent).relations.items()
        to_others = (held for whose, held in relations if whose != self.owner.identity)
        return self.is_other_kin(referent) or any(self.role in held for held in to_others)

    def is_other_kin(self, referent: Referent) -> bool:
        """Whether the mention is of a relative, and this is a relative of another kind."""
        owner, tie = self.owner, self.tie
        return bool(owner and tie and tie in FAMILY and self.kin.rules_out(referent, owner, tie))

    def weigh(self, referents: Iterable[Referent], *, third_person: bool = False) -> list[Option]:
        """An option for each referent that agrees with the mention, and that the speaker knows."""
        options = []
        for referent in dict.fromkeys(referents):
            is_excluded = referent is self.owner or (third_person and referent is self.speaker)
            if not is_excluded and self.agrees(referent):
                known = self.ground.known(self.speaker, referent)
                if known.facts or (referent.is_fresh and not referent.identity):
                    options.append(self._option(referent, known))
        return options

    def agrees(self, referent: Referent) -> bool:
        """Whether a referent's gender, number and sort allow the mention."""
        reference = self.reference
        if reference.gender * referent.gender <= -keys.STATED:
            return False
        if reference.gender * referent.gender < 0 and referent.is_fresh:
            # Someone who has only ever been "she" is not "he".
            trace = self.scene.traces[referent]
            if trace.mentions and trace.described == NEVER and referent not in self.ground.present:
                return False
        if reference.name:
            is_crowd = referent.plural and referent.is_being
            return not referent.members and (reference.plural or not is_crowd)
        is_same_sort = reference.is_being == referent.is_being or referent in self.related
        is_same_sort |= not reference.is_being and referent in self.chain
        return is_same_sort and reference.plural == referent.plural

    def _option(self, referent: Referent, known: Known) -> Option:
        option = Option(referent, linked=referent in self.chain)
        option.noun = f"{keys.NOUN}{self.reference.noun}" in known.facts
        option.relation, stated = self.related.get(referent, (0, 0))
        if self.tie and known.relations:
            roles = compatible_roles(self.role)
            option.has_role = any(r in roles for held in known.relations.values() for r in held)
        if self.surname:
            option.is_family = any(name.words[-1] == self.surname for name in known.names)
        if wording := known.facts.get(self.key):
            option.times = wording.sittings
        if self.name and known.names:
            option.name = best_match(self.name, known.names)
            wording = wording or known.facts[keys.NAME + known.names[0].whole]
        recalled = wording.first if wording else known.last
        option.support = stated or self.scene.traces[referent].support or recalled
        return option
