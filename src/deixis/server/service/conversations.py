"""The conversations that clients may go on with. Use them from one thread at a time."""

import secrets

from starlette.exceptions import HTTPException

from deixis.api.dialogue import Conversation
from deixis.api.resolver import Resolver
from deixis.core import InputError
from deixis.dialogue import Memory, Turn
from deixis.dialogue.memory import as_names
from deixis.server.service.bodies import Chat

MAX_OPEN = 256
MAX_CHARACTERS = 200_000
MAX_OPEN_CHARACTERS = 4_000_000
# Even an empty turn takes room.
_CHARACTERS_PER_TURN = 20


class Conversations:
    """Keeps those that were used last. Without a memory, each knows nothing of the others."""

    def __init__(self, resolver: Resolver, memory: Memory | None) -> None:
        self._resolver, self._memory = resolver, memory
        self._open: dict[str, tuple[Conversation, int]] = {}

    def add(self, body: Chat) -> tuple[str, Conversation, list[Turn]]:
        """Resolve a request's turns, and return the conversation with its key."""
        key = body.conversation or secrets.token_urlsafe(16)
        if body.conversation and key not in self._open:
            raise HTTPException(404, "this conversation is not open; leave it out to start anew")
        chat, size = self._open.get(key, (None, 0))
        size += sum(len(turn.text) + _CHARACTERS_PER_TURN for turn in body.turns)
        if size > MAX_CHARACTERS:
            raise InputError(
                f"a conversation may have {MAX_CHARACTERS:,} characters; start another"
            )
        # A bad name must fail before any turn is remembered.
        as_names([name for turn in body.turns for name in (turn.speaker, *turn.to)])
        if chat is None:
            chat = Conversation(self._memory, present=body.present, resolver=self._resolver)
        elif body.present:
            chat.join(*body.present)
        self._keep(key, chat, size)
        if any(turn.to for turn in body.turns):
            return key, chat, [chat.add(t.speaker, t.text, to=t.to) for t in body.turns]
        return key, chat, chat.extend((turn.speaker, turn.text) for turn in body.turns)

    def _keep(self, key: str, chat: Conversation, size: int) -> None:
        self._open.pop(key, None)
        self._open[key] = chat, size
        while (
            len(self._open) > MAX_OPEN
            or sum(size for _, size in self._open.values()) > MAX_OPEN_CHARACTERS
        ):
            self._open.pop(next(iter(self._open)))[0].close()
