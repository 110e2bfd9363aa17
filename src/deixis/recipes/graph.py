"""The nodes of a recipe's graph while it is being built. Positions count words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from deixis.recipes.words import Words

if TYPE_CHECKING:
    from deixis.recipes.cues import Cues
    from deixis.recipes.memory import Memory
    from deixis.recipes.paraphrase import Name


@dataclass(eq=False, slots=True)
class Phrase:
    """A written food, container or tool.

    Attributes:
        hints: From its context alone, the chance that it is new, and that it is an earlier food
            unchanged, changed or merged with others.
        action: The action in whose clause it stands.
        source: What it names, by `relation`. A food without one is a raw ingredient.
    """

    first: int
    stop: int
    type: str
    score: float = 1.0
    hints: Sequence[float] = (0, 0, 0, 0)
    action: Action | None = None
    source: Product | Phrase | None = None
    relation: str | None = None
    link_score: float = 1.0
    cues: Cues = field(init=False)


@dataclass(eq=False, slots=True)
class Action:
    """An event.

    Attributes:
        number: Its place in the order in which the actions happen.
        inputs: Raw ingredients and earlier products, each with its score.
        given: The number of its products, where that is known beforehand.
        continues: The action whose products it takes, where the grammar settles that.
        during: The action that goes on meanwhile.
        spares: Whether it works on a share of its input, so that its second product is untouched.
    """

    first: int
    stop: int
    verb: str
    score: float = 1.0
    given: int | None = None
    number: int = 0
    negated: bool = False
    phrases: list[Phrase] = field(default_factory=list)
    inputs: dict[Phrase | Product, float] = field(default_factory=dict)
    products: list[Product] = field(default_factory=list)
    relation: str | None = None
    continues: Action | None = None
    during: Action | None = None
    spares: bool = False


@dataclass(eq=False, slots=True)
class Product:
    """A hidden result. That of "chop the onion and the garlic" is two, with one input each.

    Attributes:
        index: Its place among its action's. A separation's first is the part taken out.
    """

    action: Action
    index: int
    inputs: list[Phrase | Product]
    memory: Memory = field(init=False)
    name: Name = field(init=False)

    @property
    def spared(self) -> Product | None:
        """The earlier product of which this is the untouched rest, if it is one."""
        source = self.inputs[0] if self.index and self.action.spares else None
        return source if isinstance(source, Product) else None


@dataclass
class Graph:
    """Phrases are in text order, and so are actions until the linker orders them in time.

    Attributes:
        listed: The lemmas in the list of ingredients, if there is one.
    """

    words: Words
    actions: list[Action]
    phrases: list[Phrase]
    dish: Product | None = None
    listed: frozenset[str] = frozenset()
