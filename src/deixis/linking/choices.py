"""The probability of each entity for a mention, and the two ways in which rules revise it."""

from collections.abc import Container

# None stands for a new entity.
Choices = dict[int | None, float]


def normalised(choices: Choices) -> Choices:
    """Scale weights to sum to one. With none left, the entity is new."""
    total = sum(choices.values())
    return {entity: p / total for entity, p in choices.items()} if total > 0 else {None: 1.0}


def without(choices: Choices, entities: Container[int | None]) -> Choices:
    """Rule some entities out."""
    return normalised({e: p for e, p in choices.items() if e is None or e not in entities})


def favouring(choices: Choices, entity: int | None, chance: float) -> Choices:
    """Give an entity this chance before the model's own view."""
    revised = {other: p * (1 - chance) for other, p in choices.items()}
    revised[entity] = revised.get(entity, 0.0) + chance
    return revised
