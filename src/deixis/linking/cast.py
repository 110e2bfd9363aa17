"""The index of names, which brings an entity back however long it has gone unmentioned."""

from math import sqrt

from msgspec import Struct

from deixis.linking.choices import Choices, normalised
from deixis.text.names import Fit, Gender, Name, fit

# What the model's probability is multiplied by. No decision is revised, so joining two people
# costs more than splitting one.
_FACTORS = {
    Fit.NAMESAKE: 0.002,
    Fit.UNRELATED: 0.05,
    Fit.FAMILY: 0.1,
    Fit.POSSIBLE: 2,
    Fit.SHORTER: 3,
}
_STRANGER = 0.1
_OTHER_GENDER = 0.1
# What is added to it for having borne the very name, and for being the one that it shortens.
_SAME_NAME = 0.5
_ONLY_BEARER = 1.2
# The lead in pronouns that rules out a title of the other gender, and that weighs on a pronoun.
_AGAINST_TITLE = 2
_AGAINST_PRONOUN = 4
# An entity is in the scene until this many other names have gone by.
_SCENE = 20
# Every list is bounded, so that a name costs the same in any text.
_MOST_NAMES = 12
_MOST_BEARERS = 8


class Cast(Struct):
    """The named entities of a text.

    Attributes:
        uses: For each name, how often it has meant each entity.
        bearers: For each word, the latest people that have it in a name.
        names: The names of each person.
        leanings: For each entity, how many more times it has been "he" than "she".
        clock: How many times anyone has been named.
        last_named: The clock's reading when each person was.
    """

    uses: dict[Name, dict[int, int]] = {}
    bearers: dict[str, list[int]] = {}
    names: dict[int, list[Name]] = {}
    leanings: dict[int, int] = {}
    clock: int = 0
    last_named: dict[int, int] = {}

    def revise(self, name: Name, is_person: bool, choices: Choices) -> Choices:
        """Revise the probability of each entity for a mention with this name."""
        uses = self.uses.get(name, {})
        is_person = is_person or any(entity in self.names for entity in uses)
        weights: Choices = {}
        for entity, p in choices.items():
            if entity in uses:
                weights[entity] = p
            elif (
                entity is not None and is_person and (found := self._fit(name, entity)) is not None
            ):
                weights[entity] = p * (min(_FACTORS[found], 1) if uses else _FACTORS[found])
            else:
                weights[entity] = p * _STRANGER if uses else p
        total = sum(uses.values())
        for entity, count in uses.items():
            weights[entity] = weights.get(entity, 0.0) + _SAME_NAME * count / sqrt(total)
        if is_person and not uses and (bearer := self._only_bearer(name)) is not None:
            weights[bearer] = weights.get(bearer, 0.0) + _ONLY_BEARER
        return normalised(weights)

    def revise_pronoun(self, gender: Gender, choices: Choices) -> Choices:
        """Weigh against the entities that have long been of the other gender."""
        others = [entity for entity in choices if self._is_other(gender, entity, _AGAINST_PRONOUN)]
        if not others:
            return choices
        return normalised(choices | {entity: choices[entity] * _OTHER_GENDER for entity in others})

    def note_name(self, name: Name, is_person: bool, entity: int) -> None:
        uses = self.uses.setdefault(name, {})
        if entity in uses or len(uses) < _MOST_BEARERS:
            uses[entity] = uses.get(entity, 0) + 1
        if not is_person:
            return
        self.clock = self.last_named[entity] = self.clock + 1
        names = self.names.setdefault(entity, [])
        if name not in names and len(names) < _MOST_NAMES:
            names.append(name)
            for word in name.words:
                others = [other for other in self.bearers.get(word, ()) if other != entity]
                self.bearers[word] = [*others, entity][-_MOST_BEARERS:]

    def note_gender(self, gender: Gender, entity: int) -> None:
        self.leanings[entity] = self.leanings.get(entity, 0) + (1 if gender == "he" else -1)

    def _only_bearer(self, name: Name) -> int | None:
        family = self.bearers.get(name.words[-1], ())
        fitting = [entity for entity in family if self._fit(name, entity) is Fit.SHORTER]
        if len(fitting) != 1:
            return None
        # "Mr. Marlow" may be the father of a Hugh Marlow who is present; the model must judge.
        is_present = self.clock - self.last_named[fitting[0]] < _SCENE
        is_doubtful = (
            name.gender == "he" and len(name.words) == 1 and len(family) > 1 and is_present
        )
        return None if is_doubtful else fitting[0]

    def _fit(self, name: Name, entity: int) -> Fit | None:
        """None where the entity has no name, and nothing else speaks against this one."""
        fits = [fit(name, other) for other in self.names.get(entity, ())]
        if Fit.NAMESAKE in fits or self._is_other(name.gender, entity, _AGAINST_TITLE):
            return Fit.NAMESAKE
        return max(fits, default=None)

    def _is_other(self, gender: Gender, entity: int | None, least: int) -> bool:
        leaning = 0 if entity is None or not gender else self.leanings.get(entity, 0)
        return (-leaning if gender == "he" else leaning) >= least
