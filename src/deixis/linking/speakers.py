"""What known speakers settle about "I" and "you", outside quotation marks."""

from msgspec import Struct

from deixis.linking.choices import Choices, favouring, without
from deixis.linking.lexicon import FIRST_PERSON, SECOND_PERSON
from deixis.runtime.interface import Column

# The chance, before the model's own view, that "you" is whoever spoke last.
_ADDRESSEE = 0.5


class Speakers(Struct):
    """Follows which entity each speaker is. `facts` are those of the next mention."""

    entities: dict[int, int] = {}
    taken: set[int] = set()
    current: int = 0
    previous: int = 0
    paragraph: int = -1
    is_self: bool = False

    def revise(self, facts: list[int], choices: Choices) -> Choices:
        """Revise the probability of each entity for a mention that has a speaker."""
        speaker = facts[Column.SPEAKER]
        if speaker != self.current:
            self.previous, self.current = self.current, speaker
        opens_turn, self.paragraph = (
            facts[Column.PARAGRAPH] != self.paragraph,
            facts[Column.PARAGRAPH],
        )
        is_label = opens_turn and facts[Column.HEAD_WORD] == facts[Column.SPEAKER_NAME]
        self.is_self = not facts[Column.QUOTE] and (
            is_label or facts[Column.PRONOUN] == FIRST_PERSON
        )
        own = self.entities.get(speaker)
        if self.is_self:
            return without(choices, self.taken) if own is None else {own: 1.0}
        if facts[Column.QUOTE] or facts[Column.PRONOUN] != SECOND_PERSON:
            return choices
        choices, addressee = without(choices, (own,)), self.entities.get(self.previous)
        return choices if addressee is None else favouring(choices, addressee, _ADDRESSEE)

    def note(self, entity: int) -> None:
        """Record the entity that was chosen for the mention last revised."""
        if self.is_self and self.current not in self.entities:
            self.entities[self.current] = entity
            self.taken.add(entity)
