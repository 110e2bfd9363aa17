"""The steps by which chains grow as text arrives (Bohnet, Alberti and Collins 2023)."""

from msgspec import Struct


class Phrase(Struct, frozen=True, gc=False):
    """The words of a mention, and their place in all the text so far."""

    text: str
    start: int
    end: int


class Append(Struct, frozen=True, tag="append", tag_field="action"):
    """A mention joins the chain of the entity with this id."""

    entity: int
    mention: Phrase
    score: float | None = None


class Link(Struct, frozen=True, tag="link", tag_field="action"):
    """A mention and an earlier one, until now alone, start the chain of the entity with this id."""

    entity: int
    mention: Phrase
    antecedent: Phrase
    score: float | None = None


Action = Link | Append
