"""A mention as a conversation understands it, and the entity that it stands for."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from deixis.core import MentionKind, Span
from deixis.dialogue.keys import BEINGS
from deixis.dialogue.names import Match

# "he" covers "she"; "it" covers "they" and "this"; "crowd" is "you all"; "group" is "Tom and I".
Form = Literal["i", "you", "we", "crowd", "he", "it", "name", "noun", "group"]
Determiner = Literal["none", "possessive", "definite", "indefinite", "quantifier"]


@dataclass(slots=True, eq=False)
class Referent:
    """An entity of one conversation. One without an identity is not kept in the memory.

    Attributes:
        gender: The sum of its votes; above zero is female.
        is_fresh: Whether this conversation brought it into the memory.
    """

    id: int
    type: str | None
    identity: str | None = None
    plural: bool = False
    gender: int = 0
    members: tuple[Referent, ...] = ()
    is_fresh: bool = False

    @property
    def is_being(self) -> bool:
        return self.type in BEINGS


@dataclass(slots=True, eq=False)
class Option:
    """What a mention might mean, and the evidence. No referent stands for a new entity.

    Attributes:
        relation: 2 if the mention's relation is known of it; 1 if that follows from another.
        is_family: Whether it has the surname of the one whose relative is meant.
        has_role: Whether it is anybody's "baby" or "father", as the mention calls it.
        is_namesake: Whether the name fits, but comes with an introduction that does not.
        is_far_fetched: Whether the name fits only loosely, and more likely by chance.
        times: In how many sittings the speaker has heard it called this.
        support: The id of the turn that the evidence comes from.
    """

    referent: Referent | None
    name: Match = Match.NONE
    relation: int = 0
    noun: bool = False
    linked: bool = False
    is_family: bool = False
    has_role: bool = False
    is_namesake: bool = False
    is_far_fetched: bool = False
    times: int = 0
    support: int | None = None
    probability: float = 1.0


class Claim(NamedTuple):
    """That someone has a role, such as "sister", for its owner."""

    owner: Reference
    role: str


@dataclass(slots=True, eq=False)
class Reference:
    """A mention, with what its words say of its entity.

    Attributes:
        first: Its first token; `word` is its head, and `last` the end of the name or noun there.
        chain: The linker's entity, and `link` its score.
        noun: The head noun in lower case; `role` is "big sis" for "my big sis".
        owned_noun: For the "your" of "your sister", "sister".
        same_as: The mention that grammar equates it with, as in "Tom, my brother".
        said_to_be: For the "she" of "she is my sister", "my sister".
        asked: For an answer, the mention that the turn before asked about.
        claim: For the "Tom" of "I am married to Tom", that he is the spouse of "I".
        given: The span by which the caller said that it means a person.
        opens_clause: Whether it is the "Tom" of "the woman Tom married", and so not her name.
        is_asked: Whether its turn asks who it is, and `is_answer` if it might say so.
        is_claimed: False in a question, a denial or a supposition.
        options: The likeliest first, once it is resolved.
    """

    span: Span
    head: Span
    kind: MentionKind | None
    first: int
    word: int
    last: int
    chain: int | None = None
    link: float = 0.0
    type: str | None = None
    form: Form = "it"
    name: str | None = None
    noun: str | None = None
    role: str | None = None
    modifiers: frozenset[str] = frozenset()
    determiner: Determiner = "none"
    gender: int = 0
    plural: bool = False
    owner: Reference | None = None
    owned_noun: str | None = None
    same_as: Reference | None = None
    said_to_be: Reference | None = None
    asked: Reference | None = None
    claim: Claim | None = None
    parts: tuple[Reference, ...] = ()
    member_chains: tuple[int, ...] = ()
    sentence: int = 0
    sentences_left: int = 0
    grammar: Literal["subject", "object", "possessive", "reflexive"] = "object"
    is_vocative: bool = False
    is_alone: bool = False
    is_predicate: bool = False
    is_question: bool = False
    is_claimed: bool = True
    is_quoted: bool = False
    opens_clause: bool = False
    is_asked: bool = False
    is_answer: bool = False
    given: Span | None = None

    referent: Referent | None = None
    options: list[Option] = field(default_factory=list)
    is_ambiguous: bool = False

    def guesses_parting(self, option: Option) -> bool:
        """Whether it takes "my ex-wife" for someone who is known only as the wife."""
        is_former = (self.noun or "").startswith("ex-")
        return is_former and option.relation == 1 and not option.name

    @property
    def is_being_named(self) -> bool:
        """Whether it is the "her" of "her name is Bella" or "What is her name?"."""
        return self.form == "he" and self.owned_noun == "name"

    @property
    def addresses(self) -> bool:
        """Whether it means whoever is spoken to."""
        return self.form == "you" or self.is_vocative

    @property
    def is_being(self) -> bool:
        return self.type in BEINGS
