"""What a conversation returns for each turn."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from deixis.core import Document, Mention
from deixis.dialogue.profiles import StoredTurn


class Candidate(NamedTuple):
    """An entity that a mention may mean. One with no identity and no name is someone new.

    Attributes:
        name: As the speaker knows it.
        support: The earlier turn that speaks for it; None if there is none.
    """

    identity: str | None
    name: str | None
    probability: float
    support: StoredTurn | None


class Resolution(NamedTuple):
    """A mention with its candidates, the chosen one first.

    Attributes:
        is_ambiguous: Whether another candidate is likely enough to ask about.
    """

    mention: Mention
    candidates: tuple[Candidate, ...]
    is_ambiguous: bool

    @property
    def support(self) -> StoredTurn | None:
        """The earlier turn that supports the choice; None for a first mention."""
        return self.candidates[0].support


@dataclass(frozen=True, slots=True, repr=False)
class Turn:
    """One turn, resolved.

    Attributes:
        id: Its id in the memory, by which later turns cite it.
        offset: Where it starts in the conversation's document.
        document: The turn alone. Ids are those of the whole conversation.
        addressees: The names of those whom it speaks to, if it or the caller says.
        resolutions: One for each of `mentions`.
    """

    id: int
    speaker: str
    offset: int
    document: Document
    addressees: tuple[str, ...]
    resolutions: tuple[Resolution, ...]

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.document.mentions

    @property
    def ambiguities(self) -> tuple[Resolution, ...]:
        """The resolutions that an assistant should ask about."""
        return tuple(resolution for resolution in self.resolutions if resolution.is_ambiguous)

    def to_dict(self) -> dict[str, Any]:
        """The turn as JSON values."""
        return {
            "turn": self.id,
            "speaker": self.speaker,
            "text": self.text,
            "addressees": list(self.addressees),
            "mentions": list(map(_as_dict, self.resolutions)),
        }

    def __repr__(self) -> str:
        return f"<Turn {self.id} by {self.speaker!r}: {len(self.resolutions)} mentions>"


def _as_dict(resolution: Resolution) -> dict[str, Any]:
    mention, entity = resolution.mention, resolution.mention.entity
    fields = {
        "text": mention.text,
        "start": mention.start,
        "end": mention.end,
        "entity": entity.id,
        "identity": entity.identity,
        "name": entity.name,
        "score": mention.score,
        "support": msgspec.to_builtins(resolution.support),
        "ambiguous": resolution.is_ambiguous,
    }
    if entity.members:
        fields["members"] = [member.identity for member in entity.members]
    if len(resolution.candidates) > 1:
        fields["candidates"] = [msgspec.to_builtins(c._asdict()) for c in resolution.candidates]
    return fields
