"""What the memory holds about one entity, gathered for people to read."""

from collections import Counter
from sqlite3 import Connection
from typing import Literal

from msgspec import Struct

from deixis.dialogue import keys, rows

Gender = Literal["female", "male"]
Circle = Literal["inner", "outer"]

INNER_CONVERSATIONS = 3
_LONGEST_CHAIN_OF_OWNERS = 3
_TURN = (
    "turns.id, conversation, time, label, text FROM turns JOIN sittings ON sittings.id = sitting"
)


class StoredTurn(Struct, frozen=True):
    """A remembered turn. `time` is ISO 8601, in UTC.

    Attributes:
        conversation: None for the entry that stands for seeded facts.
        text: None, like `speaker`, once the turn is erased.
    """

    id: int
    conversation: int | None
    time: str
    speaker: str | None
    text: str | None


class Relation(Struct, frozen=True):
    """A relation as it was stated: `text` is "Noor's big sister", and `owner` Noor's identity."""

    text: str
    owner: str
    role: str
    turn: int


class Profile(Struct, frozen=True):
    """A person or a thing in the memory.

    Attributes:
        name: Its fullest name, or else a description.
        names: Every name and nickname, the most used first.
        nouns: What it has been called, such as "doctor".
        conversations: How many it came up in or took part in.
        first: When it first came up; None if it is only seeded.
        heard_by: The people who were present when it came up.
        circle: "inner" if it is seeded or has come up in three conversations.
    """

    identity: str
    name: str
    type: str | None
    gender: Gender | None
    number: Literal["singular", "plural"]
    names: tuple[str, ...]
    nouns: tuple[str, ...]
    relations: tuple[Relation, ...]
    mentions: int
    conversations: int
    first: str | None
    last: str | None
    heard_by: tuple[str, ...]
    circle: Circle


def read_turn(db: Connection, turn: int) -> StoredTurn | None:
    """The turn with this id."""
    row = db.execute(f"SELECT {_TURN} WHERE turns.id = ?", (turn,)).fetchone()
    return StoredTurn(*row) if row else None


def read_turns(db: Connection, identity: str | None) -> list[StoredTurn]:
    """The turns that mention an entity, or else all of them, less the erased ones."""
    query = f"SELECT {_TURN} WHERE text NOT NULL"
    if identity:
        query += " AND turns.id IN (SELECT turn FROM cues WHERE entity = ? AND mention >= 0)"
    found = db.execute(query + " ORDER BY turns.id", (identity,) if identity else ())
    return [StoredTurn(*row) for row in found]


class Profiles:
    """Reads profiles within one transaction; with a `listener`, only from what they heard."""

    def __init__(self, db: Connection, listener: str | None = None) -> None:
        self._db, self._listener = db, listener
        self._names: dict[str, str] = {}

    def read(self, identity: str) -> Profile | None:
        """None if the listener has not heard of it."""
        cues = self._cues(identity)
        if self._listener and not cues:
            return None
        query = "SELECT type, plural, gender FROM entities WHERE identity = ?"
        type, plural, votes = self._db.execute(query, (identity,)).fetchone()
        heard = [cue for cue in cues if cue.key in (keys.BEING, keys.THING)]
        times = [cue.time for cue in heard if cue.conversation]
        conversations = len({cue.conversation for cue in heard if cue.conversation})
        relations = {(c.owner, c.words): c.turn for c in reversed(cues) if c.owner and c.words}
        query = "SELECT listener FROM knows WHERE entity = ? AND key IN (?, ?) AND listener != ''"
        listeners = rows.column(self._db, query, identity, keys.BEING, keys.THING)
        is_inner = conversations >= INNER_CONVERSATIONS or len(times) < len(heard)
        return Profile(
            identity,
            self._name(cues),
            type,
            None if not votes else "female" if votes > 0 else "male",
            "plural" if plural else "singular",
            _wordings(cues, keys.NAME),
            _wordings(cues, keys.NOUN),
            tuple(
                Relation(f"{self.name(owner)}'s {role}", owner, role, turn)
                for (owner, role), turn in reversed(relations.items())
            ),
            sum(cue.mention is not None for cue in heard),
            conversations,
            min(times, default=None),
            max(times, default=None),
            tuple(sorted(map(self.name, set(listeners)))),
            "inner" if is_inner else "outer",
        )

    def name(self, identity: str, depth: int = 0) -> str:
        """An entity's fullest name, or else a description."""
        if identity not in self._names:
            self._names[identity] = self._name(self._cues(identity), depth)
        return self._names[identity]

    def _name(self, cues: list[_Row], depth: int = 0) -> str:
        if names := _wordings(cues, keys.NAME):
            return keys.fullest(names)
        for cue in cues:
            if cue.owner and depth < _LONGEST_CHAIN_OF_OWNERS:
                return f"{self.name(cue.owner, depth + 1)}'s {cue.words}"
        return next((f"the {noun}" for noun in _wordings(cues, keys.NOUN)), "someone")

    def _cues(self, identity: str) -> list[_Row]:
        query = """
            SELECT key, words, owner, mention, turn, conversation, time
            FROM cues JOIN turns ON turns.id = turn JOIN sittings ON sittings.id = sitting
            WHERE entity = ?1 AND (?2 IS NULL OR EXISTS (
                SELECT 1 FROM presence WHERE sitting = sittings.id AND person IN (?2, '')
            )) ORDER BY turn
        """
        return [_Row(*row) for row in self._db.execute(query, (identity, self._listener))]


class _Row(Struct):
    key: str
    words: str | None
    owner: str | None
    mention: int | None
    turn: int
    conversation: int | None
    time: str


def _wordings(cues: list[_Row], kind: str) -> tuple[str, ...]:
    """The first wording of each key of one kind, the most used first."""
    wordings = {c.key: c.words for c in reversed(cues) if c.key.startswith(kind) and c.words}
    counts = Counter(cue.key for cue in cues if cue.key in wordings)
    return tuple(wordings[key] for key, _ in counts.most_common())
