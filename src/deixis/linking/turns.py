"""In quoted speech, "I" is whoever speaks and "you" is whoever is spoken to."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from deixis.linking.choices import Choices, favouring, without
from deixis.linking.cues import Quotation
from deixis.linking.lexicon import FIRST_PERSON, SECOND_PERSON

# The chance, before the model's own view, of a speaker that a tag names, of one that follows from
# taking turns (at once, or after some narration), of the addressee, and of the narrator.
_TAGGED = 0.7
_IN_TURN = 0.6
_AFTER_PAUSE = 0.3
_ADDRESSEE = 0.5
_NARRATOR = 0.8
# The lead at which a narrator has half of that chance.
_HABIT = 6
# After more words of narration than this, a conversation may have changed.
_LONGEST_PAUSE = 40
_TAG_WORDS = 8


class Turns(Struct):
    """Follows the speaker and the addressee from one quotation to the next.

    Attributes:
        stop: The word after the present quotation.
        lead: How many more times an unquoted "I" has been the narrator than anyone else.
        tag: The number of the mention that names the present speaker.
        chance: How sure the speaker is.
        waiting: The quotations ahead, by number, with `speaker` as a mention's number.
    """

    number: int = 0
    paragraph: int = 0
    stop: int = 0
    speaker: int | None = None
    addressee: int | None = None
    narrator: int | None = None
    lead: int = 0
    tag: int | None = None
    chance: float = 0.0
    waiting: dict[int, Quotation] = {}

    def expect(self, quotations: Iterable[Quotation], first_mention: int) -> None:
        """Take a window's quotations, given the number of its first mention."""
        for quotation in quotations:
            known = self.waiting.get(quotation.number, quotation._replace(speaker=None))
            known = known._replace(stop=quotation.stop)
            if quotation.speaker is not None:
                known = known._replace(speaker=first_mention + quotation.speaker)
            if quotation.number > self.number:
                self.waiting[quotation.number] = known
            else:
                self.stop = quotation.stop

    def enter(self, number: int, guess: Callable[[int], int | None]) -> None:
        """Move on to a quotation. `guess` gives a mention's entity, even ahead of its turn."""
        for passed in range(self.number + 1, number + 1):
            if quotation := self.waiting.pop(passed, None):
                self._take_turn(quotation, guess)
        self.number = number

    def _take_turn(self, quotation: Quotation, guess: Callable[[int], int | None]) -> None:
        # Without any paragraph breaks, being in one paragraph says nothing.
        goes_on = quotation.is_resumed or self.paragraph == quotation.paragraph > 1
        pause = quotation.start - self.stop
        is_reply = pause <= (1 if self.paragraph == quotation.paragraph else _LONGEST_PAUSE)
        self.paragraph, self.stop = quotation.paragraph, quotation.stop
        if quotation.speaker is not None:
            speaker = guess(quotation.speaker)
            if speaker is None or speaker != self.speaker:
                self.addressee = self.speaker if pause <= _LONGEST_PAUSE else None
            self.speaker, self.tag, self.chance = speaker, quotation.speaker, _TAGGED
        elif not goes_on:
            self.speaker, self.addressee = (
                (self.addressee, self.speaker) if is_reply else (None, None)
            )
            self.tag, self.chance = None, _IN_TURN if pause <= _TAG_WORDS else _AFTER_PAUSE

    def revise(self, pronoun: int, is_quoted: bool, choices: Choices) -> Choices:
        """Revise the probability of each entity for "I" or "you"."""
        if not is_quoted:
            # Where speech is not quoted, as in a transcript, anyone may be "I".
            if pronoun == SECOND_PERSON or not self.lead or not self.number:
                return choices
            return favouring(choices, self.narrator, _NARRATOR * self.lead / (self.lead + _HABIT))
        if pronoun == SECOND_PERSON:
            if self.chance >= _TAGGED:
                choices = without(choices, (self.speaker,))
            known = self.addressee is not None
            return favouring(choices, self.addressee, _ADDRESSEE) if known else choices
        if self.speaker is None and self.tag is None:
            return choices
        return favouring(choices, self.speaker, self.chance)

    def revise_tag(self, choices: Choices) -> Choices:
        """The mention in a tag is the "I" that came before it."""
        return choices if self.speaker is None else favouring(choices, self.speaker, _TAGGED)

    def note(self, pronoun: int, is_quoted: bool, entity: int) -> None:
        """Record the entity that was chosen for "I" or "you"."""
        if not is_quoted:
            if pronoun == FIRST_PERSON:
                self.narrator = self.narrator if self.lead else entity
                self.lead += 1 if entity == self.narrator else -1
        elif pronoun == FIRST_PERSON:
            self.addressee = self.speaker if entity == self.addressee else self.addressee
            self.speaker = entity
        else:
            self.addressee = entity
