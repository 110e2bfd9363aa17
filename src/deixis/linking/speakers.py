"""What known speakers settle about "I" and "you", outside quotation marks."""

from deixis.linking.lexicon import pronoun_class
from deixis.runtime.interface import Column

_I, _YOU = pronoun_class("i"), pronoun_class("you")
# The chance, before the model's own view, that "you" is whoever spoke last.
_ADDRESSEE = 0.5


class Speakers:
    """Follows which entity each speaker is. `facts` are those of the next mention."""

    def __init__(self) -> None:
        self._document = self._paragraph = -1
        self._entities: dict[int, int] = {}
        self._taken: set[int | None] = set()
        self._current = self._previous = 0
        self._is_self = False

    def revise(self, facts: list[int], choices: dict[int | None, float]) -> dict[int | None, float]:
        """Revise the probability of each entity; None stands for a new one."""
        speaker = facts[Column.SPEAKER]
        self._is_self = False
        if not speaker:
            return choices
        opens_turn = self._advance(facts)
        if facts[Column.QUOTE]:
            return choices
        is_label = opens_turn and facts[Column.HEAD_WORD] == facts[Column.SPEAKER_NAME]
        self._is_self = is_label or facts[Column.PRONOUN] == _I
        own = self._entities.get(speaker)
        if self._is_self and own is not None:
            return {own: 1.0}
        if self._is_self:
            return _normalised({e: p for e, p in choices.items() if e not in self._taken})
        if facts[Column.PRONOUN] != _YOU:
            return choices
        choices = _normalised({e: p for e, p in choices.items() if e is None or e != own})
        if (addressee := self._entities.get(self._previous)) is not None:
            choices = {entity: p * (1 - _ADDRESSEE) for entity, p in choices.items()}
            choices[addressee] = choices.get(addressee, 0) + _ADDRESSEE
        return choices

    def note(self, entity: int) -> None:
        """Record the entity that was chosen for the mention last revised."""
        if self._is_self and self._current not in self._entities:
            self._entities[self._current] = entity
            self._taken.add(entity)

    def _advance(self, facts: list[int]) -> bool:
        """Move to a mention's turn, and say whether it is the first mention there."""
        if facts[Column.DOCUMENT] != self._document:
            self._document, self._paragraph, self._current = facts[Column.DOCUMENT], -1, 0
            self._entities, self._taken = {}, set()
        if facts[Column.SPEAKER] != self._current:
            self._previous, self._current = self._current, facts[Column.SPEAKER]
        opens_turn = facts[Column.PARAGRAPH] != self._paragraph
        self._paragraph = facts[Column.PARAGRAPH]
        return opens_turn


def _normalised(choices: dict[int | None, float]) -> dict[int | None, float]:
    total = sum(choices.values())
    return {entity: p / total for entity, p in choices.items()} if total > 0 else {None: 1.0}
