"""Decides whom or what each mention of a turn means, and tells the memory what was said."""

from collections.abc import Mapping, Sequence

from deixis.dialogue import rows
from deixis.dialogue.choosing import choose
from deixis.dialogue.equating import take_as_answer
from deixis.dialogue.ground import Ground
from deixis.dialogue.names import Name
from deixis.dialogue.options import find_options
from deixis.dialogue.options.kin import STATED, Kin
from deixis.dialogue.ranking import Ranker
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import Scene
from deixis.dialogue.telling import claimed, cues, is_worth_keeping, owner_of

# A guess below this teaches the memory nothing.
_SURE = 0.6
_WE_LASTS_TURNS = 6


class Identifier:
    """Resolves the turns of one conversation, each after the scene has opened it.

    Attributes:
        listener: Stands for whoever is addressed while nobody else is known to be there.
        absorbed: Entities that proved to be others, for the caller to merge.
    """

    def __init__(self, ground: Ground, ranker: Ranker) -> None:
        self.ground, self.scene, self._ranker = ground, Scene(), ranker
        self.listener: Referent | None = None
        self.absorbed: list[tuple[Referent, Referent]] = []
        self._groups: dict[frozenset[Referent], Referent] = {}
        self._upcoming: Sequence[Referent] | None = None
        self._told: Mapping[Reference, Referent] | None = None

    def resolve_turn(
        self, upcoming: Sequence[Referent] | None, told: Mapping[Reference, Referent] | None
    ) -> None:
        """Resolve the open turn. With `told`, only those answers teach the memory anything."""
        self._upcoming, self._told = upcoming, told
        heard = self.scene.log[-1]
        take_as_answer(heard.references, [r for h in self.scene.log[-2:-1] for r in h.references])
        # Vocatives come first, since "you" may stand before its own.
        for reference in sorted(heard.references, key=lambda r: (not r.is_vocative, r.word)):
            self._resolve(reference)
        # A claim waits until both of its people are known.
        for reference in heard.references:
            is_trusted = told is None or reference in told
            if (said := claimed(reference)) and is_trusted and self._is_sure(reference):
                self.ground.tell(self._resolve(reference), reference.head[0], said)
        if not heard.addressees:
            addressed = (r.referent for r in heard.references if r.addresses and r.referent)
            heard.addressees.extend(dict.fromkeys(addressed))

    def _resolve(self, reference: Reference) -> Referent:
        if reference.referent:
            return reference.referent
        for needed in filter(None, (reference.owner, reference.same_as, *reference.parts)):
            self._resolve(needed)
        # In "she is your sister", "your" comes first. In "she is her own boss", "her" cannot.
        whose = reference.said_to_be.owner if reference.said_to_be else None
        if whose and not (whose.same_as or whose.owner) and whose.form in ("i", "you", "name"):
            self._resolve(whose)
        scene, ground = self.scene, self.ground
        told = self._told.get(reference) if self._told else None
        reference.options = [Option(told)] if told else self._options(reference)
        if len(reference.options) > 1:
            choose(reference, scene, ground, self._ranker, self._upcoming)
        best = reference.options[0]
        referent = best.referent or ground.new(reference.type, reference.plural, keep=False)
        reference.referent = referent
        # "Rachel?" calls nobody who is not there.
        reference.is_vocative &= not reference.is_alone or referent in ground.present
        is_trusted = self._told is None or told is not None
        is_unstored = referent.is_fresh and not referent.identity
        if is_trusted and is_unstored and is_worth_keeping(reference, referent):
            ground.keep(referent)
        if referent.identity:
            said = cues(reference, scene.speaker, is_sure=is_trusted and self._is_sure(reference))
            ground.tell(referent, reference.head[0], said)
        if best.referent and self._told is None:
            self._recognise(reference, best)
            self._take_up(reference, best)
        scene.note(reference)
        return referent

    def _is_sure(self, reference: Reference) -> bool:
        """Whether the memory may learn a mention's words."""
        best = reference.options[0]
        if not best.referent or (best.probability >= _SURE and not reference.is_ambiguous):
            return True
        # Whether it means this stranger or another, the words are true of someone new.
        new = sum(option.probability for option in reference.options if not option.referent)
        is_likely_new = reference.form != "he" and best.probability + new >= _SURE
        return is_likely_new and self._is_stranger(best.referent)

    def _options(self, reference: Reference) -> list[Option]:
        scene, form = self.scene, reference.form
        linked, to = scene.linked(reference), scene.log[-1].addressees
        if reference.same_as and reference.same_as.referent:
            return [self._equated(reference.same_as)]
        if reference.is_quoted and linked and form in ("i", "you", "we"):
            return [self._option(linked, reference.link)]
        if form == "i":
            return [self._option(scene.speaker)]
        if form == "group":
            return [self._option(self._group([self._resolve(part) for part in reference.parts]))]
        if form == "crowd" or (form == "you" and to):
            return [self._option(self._group(to or self._others()))]
        if form == "we":
            return [self._option(self._we(linked))]
        if form == "it":
            return [self._followed(reference, linked)]
        options = find_options(reference, owner_of(reference, scene.speaker), scene, self.ground)
        if form == "you" and not options[0].referent:
            return [self._option(self._others()[0])]
        if (
            self._told is None
            and len(options) > 1
            and options[0].relation == options[1].relation == STATED
        ):
            options = self._without_doubles(options)
        if len(options) == 1 and options[0].linked and not (options[0].name or options[0].relation):
            is_plain = reference.addresses or reference.asked or reference.is_being_named
            options[0].probability = 1.0 if is_plain else reference.link
        return options

    def _without_doubles(self, options: list[Option]) -> list[Option]:
        """A second brother called Tom, or a second father, came from someone who knew less."""
        bearers: dict[Name, Referent] = {}
        doubles, kin = [], Kin(self.ground, self.scene.speaker)
        for option in sorted(options, key=lambda option: option.support or 0):
            if referent := option.referent:
                names = self.ground.known(self.scene.speaker, referent).names
                first = next((bearers[name] for name in names if name in bearers), referent)
                first = kin.original(referent) or first
                bearers |= dict.fromkeys(names, first)
                if first is not referent and not rows.has_spoken(
                    self.ground.db, referent.identity or ""
                ):
                    doubles.append(option)
                    self.absorbed.append((referent, first))
        return [option for option in options if option not in doubles]

    def _option(self, referent: Referent, probability: float = 1.0) -> Option:
        return Option(
            referent, support=self.scene.traces[referent].support, probability=probability
        )

    def _equated(self, other: Reference) -> Option:
        """Follow grammar, as in "Tom, my brother"."""
        referent, best = other.referent, other.options[0]
        probability = best.probability if best.referent else 1.0
        return Option(referent, support=best.support, probability=probability)

    def _recognise(self, reference: Reference, best: Option) -> None:
        """Note when a name shows who the "she" or "that guy" of a moment ago was."""
        known, stranger = best.referent, self.scene.linked(reference)
        is_sure = (best.name or best.relation) and min(best.probability, reference.link) >= 0.5
        if not (is_sure and known and stranger and self._is_stranger(stranger)):
            return
        is_alike = known.gender * stranger.gender >= 0 and known.is_being and stranger.is_being
        if is_alike and not (known.is_fresh or self.scene.traces[known].mentions):
            self.absorbed.append((stranger, known))

    def _take_up(self, reference: Reference, best: Option) -> None:
        """An outsider's "your dad" is the known one, once someone who knows him speaks of him."""
        meant = best.referent
        if not meant or best.probability < _SURE or not (best.relation or reference.form == "he"):
            return
        kin = Kin(self.ground, self.scene.speaker)
        for double in self.scene.recent() if best.relation else [meant]:
            original = kin.original(double) if double.is_fresh else None
            if original and meant in (double, original):
                self.absorbed.append((double, original))

    def _is_stranger(self, referent: Referent) -> bool:
        """Whether it is new in this conversation, and has neither a name nor a relation."""
        known = self.ground.known(self.scene.speaker, referent)
        return referent.is_fresh and not (known.names or known.relations or referent.plural)

    def _followed(self, reference: Reference, linked: Referent | None) -> Option:
        """Follow the linker, for "it", "they" and "this"."""
        if linked and (linked.identity or linked.is_fresh):
            return self._option(linked, reference.link)
        chains = self.scene.chains
        members = [next(reversed(chains[c])) for c in reference.member_chains if chains.get(c)]
        if len(members) > 1:
            return self._option(self._group(members), reference.link)
        return Option(None, probability=reference.link)

    def _we(self, linked: Referent | None) -> Referent:
        """A group that the speaker has just been in, or else the speaker and those addressed."""
        scene = self.scene
        group, turn = scene.we.get(scene.speaker, (None, 0))
        if group and scene.turn - turn <= _WE_LASTS_TURNS and not scene.log[-1].addressees:
            return group
        if linked and scene.speaker in linked.members and not scene.log[-1].addressees:
            return linked
        addressed = scene.log[-1].addressees or scene.called or self._others()
        return self._group([scene.speaker, *addressed])

    def _others(self) -> list[Referent]:
        if others := [person for person in self.ground.present if person is not self.scene.speaker]:
            return others
        self.listener = self.listener or self.ground.new("person", keep=False)
        return [self.listener]

    def _group(self, referents: Sequence[Referent]) -> Referent:
        members = tuple(dict.fromkeys(m for r in referents for m in r.members or (r,)))
        if len(members) == 1:
            return members[0]
        if (key := frozenset(members)) not in self._groups:
            self._groups[key] = self.ground.new("person", True, keep=False)
            self._groups[key].members = members
        return self._groups[key]

    def regroup(self, replacements: dict[Referent, Referent]) -> None:
        """Replace some referents by others, in everything that has been said."""
        groups = list(self._groups.values())
        for group in groups:
            group.members = tuple(dict.fromkeys(replacements.get(m, m) for m in group.members))
        self._groups = {frozenset(group.members): group for group in reversed(groups)}
        self.scene = self.scene.replayed(replacements)
