"""Changes what a conversation has decided: on a correction, a late arrival or an edit elsewhere."""

from collections.abc import Iterator

from deixis.dialogue import rows
from deixis.dialogue.identifier import Identifier
from deixis.dialogue.names import best_match, parse_name
from deixis.dialogue.options import find_options
from deixis.dialogue.options.kin import STATED
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import Heard
from deixis.dialogue.telling import claimed, cues


class Reviser:
    """Keeps a conversation's scene and the memory in step. Call it inside a transaction."""

    def __init__(self, identifier: Identifier) -> None:
        self._identifier, self._ground = identifier, identifier.ground

    def follow_edits(self) -> None:
        """Take in whatever has been merged or forgotten."""
        if self._ground.is_stale() and (replacements := self._ground.refresh()):
            self._identifier.regroup(replacements)

    def absorb(self, stranger: Referent, known: Referent) -> None:
        """Make two referents one."""
        if not stranger.identity:
            self._identifier.regroup({stranger: known})
        elif known.identity and stranger.identity != known.identity:
            rows.merge(self._ground.db, known.identity, stranger.identity)
            self.follow_edits()

    def correct(self, index: int, reference: Reference, right: Referent) -> None:
        """Give a mention of the turn with this number, and its followers, to another referent."""
        wrong, was_new = reference.referent, reference.options[0].referent is None
        assert wrong
        moved = list(self._followers(index, reference))
        support = next((o.support for o in reference.options if o.referent is right), None)
        for _, follower in moved:
            follower.referent, follower.is_ambiguous = right, False
            follower.options = [Option(right, relation=STATED, support=support)]
        for heard, follower in moved:
            self._retell(heard, follower, wrong)
        rows.relearn(self._ground.db, filter(None, (wrong.identity, right.identity)))
        if was_new:
            self.absorb(wrong, right)
        self.follow_edits()
        self._identifier.regroup({})

    def greet(self, person: Referent, label: str) -> None:
        """An arrival is the unknown "you" of the turns before, and whoever was called by name."""
        identifier = self._identifier
        scene = identifier.scene
        if not scene.log or person is scene.speaker:
            return
        if listener := identifier.listener:
            identifier.listener = None
            self._reveal(listener, person)
        for reference in scene.log[-1].references:
            called, name = reference.referent, reference.name if reference.is_vocative else None
            is_stranger = called and called.is_fresh and called not in self._ground.present
            if (
                called
                and is_stranger
                and name
                and best_match(parse_name(name), [parse_name(label)])
            ):
                self._reveal(called, person)

    def _reveal(self, stranger: Referent, person: Referent) -> None:
        """Now that "you" is known, so may "your brother" be."""
        identifier, ground = self._identifier, self._ground
        owned = [
            (heard, reference)
            for heard in identifier.scene.log
            for reference in heard.references
            if reference.owner and reference.owner.referent is stranger
        ]
        self.absorb(stranger, person)
        for heard, reference in owned:
            found = find_options(reference, person, identifier.scene, ground)
            referent = reference.referent
            if referent and referent.identity and referent.is_fresh:
                self._retell(heard, reference, referent)
                rows.relearn(ground.db, [referent.identity])
                if len(found) == 1 and found[0].referent and found[0].relation:
                    self.absorb(referent, found[0].referent)
        self.follow_edits()

    def _followers(self, index: int, reference: Reference) -> Iterator[tuple[Heard, Reference]]:
        """A mention, its apposition, and the pronouns after it until its entity is named again."""
        log, wrong = self._identifier.scene.log, reference.referent
        lead = reference.same_as or reference
        tied = {reference, lead}
        for heard in log[index : index + 1] if reference.addresses else log[index:]:
            for other in heard.references:
                is_before = heard is log[index] and other.word < lead.word
                if other.referent is not wrong or (is_before and not reference.addresses):
                    continue
                is_pronoun = other.form in (("you",) if reference.addresses else ("he", "it"))
                if other in tied or other.same_as in tied or is_pronoun:
                    tied.add(other)
                    yield heard, other
                elif other.form in ("name", "noun") and not reference.addresses:
                    return

    def _retell(self, heard: Heard, reference: Reference, old: Referent) -> None:
        """Store again what a mention says, now that it or its owner is someone else."""
        db, referent, place = self._ground.db, reference.referent, (heard.id, reference.head[0])
        assert referent
        assert referent.identity
        query = "DELETE FROM cues WHERE entity = ? AND turn = ? AND mention = ?"
        db.execute(query, (old.identity, *place))
        # An erased turn stays erased.
        if (stored := self._ground.stored_turn(heard.id)) and stored.text is not None:
            said = [*cues(reference, heard.speaker), *claimed(reference)]
            rows.add_cues(db, referent.identity, *place, said)
