"""Common ground: what each person in a conversation knows, and what they learn from it."""

from collections.abc import Iterable
from datetime import datetime
from itertools import count
from sqlite3 import Connection

from deixis.dialogue import keys, rows
from deixis.dialogue.keys import Cue
from deixis.dialogue.known import Fact, Known
from deixis.dialogue.past import Past, Sitting, attended, read_sitting
from deixis.dialogue.profiles import StoredTurn, read_turn
from deixis.dialogue.referent import Referent
from deixis.dialogue.store import add_indexes

_MOST_RECALLED = 8
_MOST_FACTS = 500

_AGAIN = """
    ON CONFLICT DO UPDATE SET sittings = sittings + (last < {}), last = max(last, excluded.last)
"""
_LEARN = "INSERT INTO knows VALUES (?1, ?2, ?3, ?4, 1, ?5, ?5)" + _AGAIN.format("?6")
_CATCH_UP = f"""
    INSERT INTO knows SELECT entity, :listener, key, max(words), 1, min(turn), max(turn)
    FROM cues JOIN turns ON turns.id = turn
    WHERE entity = :entity AND turn >= :opened AND sitting = :sitting
    AND key NOT LIKE '{keys.GENDER}%' AND key != '{keys.BROUGHT_UP}' GROUP BY key
""" + _AGAIN.format(":opened")
_RECALL = """
    SELECT * FROM (SELECT entity FROM knows WHERE listener = ?1 AND {0} LIMIT {1})
    UNION ALL SELECT * FROM (SELECT entity FROM knows WHERE listener = '' AND {0} LIMIT {1})
"""
_BY_KEY = _RECALL.format("key = ?2 ORDER BY last DESC", _MOST_RECALLED)
_BY_PREFIX = _RECALL.format("key > ?2 AND key < ?2 || char(1114111)", _MOST_RECALLED)
_LATEST = """
    SELECT entity, sittings FROM knows WHERE listener = ?1 AND key = '{}'
    ORDER BY last DESC LIMIT {}
"""
# Those whom the listener last brought up, heard of and met, and the most talked of in a while.
_FAMILIAR = f"""
    SELECT entity FROM ({_LATEST.format(keys.BROUGHT_UP, 6)})
    UNION ALL SELECT entity FROM ({_LATEST.format(keys.TALKED_OF, 8)})
    UNION ALL SELECT entity FROM ({_LATEST.format(keys.BEING, 12)})
    UNION ALL SELECT entity FROM (
        SELECT * FROM ({_LATEST.format(keys.TALKED_OF, 64)}) ORDER BY sittings DESC LIMIT 12
    )
"""
_FACTS = f"""
    SELECT key, words, sittings, first, last FROM knows
    WHERE entity = ? AND listener IN (?, '') LIMIT {_MOST_FACTS}
"""


class Ground:
    """One conversation's use of the memory. Call its methods inside a transaction.

    Attributes:
        present: Who hears the next turn.
        turn: The id of the current turn.
    """

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.present: dict[Referent, None] = {}
        self.conversation: int | None = None
        self.turn = self._sitting = self._opened = 0
        self._revision: int | None = None
        self._ids = count()
        self._referents: dict[str, Referent] = {}
        self._known: dict[Referent, dict[Referent, Known]] = {}
        self._shared: set[tuple[Referent, str, Referent | None]] = set()
        self._speaker: Referent | None = None
        self._turns: dict[int, StoredTurn | None] = {}
        self._familiar: dict[Referent, list[Referent]] = {}
        self._sittings: dict[int, Sitting] = {}
        self._pasts: dict[Referent, Past] = {}

    def new(self, type: str | None, plural: bool = False, *, keep: bool) -> Referent:
        """A new entity, which is stored only if it is worth keeping."""
        referent = Referent(next(self._ids), type, plural=plural, is_fresh=True)
        if keep:
            self.keep(referent)
        return referent

    def keep(self, referent: Referent) -> None:
        """Give an entity an identity in the memory."""
        referent.identity = rows.new_entity(self.db, referent.type, referent.plural)
        self._referents[referent.identity] = referent

    def referent(self, identity: str) -> Referent:
        """The one referent of a stored entity."""
        if identity not in self._referents:
            type, plural, gender = self._entity(identity)
            self._referents[identity] = Referent(next(self._ids), type, identity, plural, gender)
        return self._referents[identity]

    def recall(self, listener: Referent, key: str, *, prefix: bool = False) -> list[Referent]:
        """The entities of which someone has most lately heard a cue."""
        query = _BY_PREFIX if prefix else _BY_KEY
        found = [self.referent(row[0]) for row in self.db.execute(query, (listener.identity, key))]
        for referent in found:
            # Another conversation may have taught them this meanwhile.
            known = self._known.get(referent, {}).get(listener)
            if known and not prefix and key not in known.facts:
                del self._known[referent][listener]
        return found

    def familiar(self, listener: Referent) -> list[Referent]:
        """The people whom someone had lately or often heard of, when this was first asked."""
        if listener not in self._familiar:
            found = dict.fromkeys(self.db.execute(_FAMILIAR, (listener.identity,)))
            self._familiar[listener] = [self.referent(identity) for (identity,) in found]
        return self._familiar[listener]

    def past(self, listener: Referent) -> Past:
        """What someone remembers of their latest sittings, in the present company."""
        if listener not in self._pasts:
            person = listener.identity or ""
            latest = attended(self.db, person, self._sitting)
            self._sittings |= {
                s: read_sitting(self.db, s) for s in latest if s not in self._sittings
            }
            company = (other.identity or "" for other in self.present)
            self._pasts[listener] = Past(person, (self._sittings[s] for s in latest), company)
        return self._pasts[listener]

    def known(self, listener: Referent, referent: Referent) -> Known:
        """What someone has heard of an entity, or what was seeded for them."""
        try:
            return self._known[referent][listener]
        except KeyError:
            known = self._known.setdefault(referent, {})[listener] = Known()
        for row in self.db.execute(_FACTS, (referent.identity, listener.identity)):
            known.add(row[0], Fact._make(row[1:]))
        return known

    def stored_turn(self, turn: int) -> StoredTurn | None:
        if turn not in self._turns:
            self._turns[turn] = read_turn(self.db, turn)
        return self._turns[turn]

    def sit(self) -> None:
        """Start a sitting, at which nobody is present yet."""
        self._sitting, self._opened = rows.new_sitting(self.db, self.conversation), 0
        if self.conversation is None:
            # Not on opening, so that looking at a memory never writes to it.
            add_indexes(self.db)
            query = "SELECT ifnull(max(conversation), 0) + 1 FROM sittings"
            self.conversation = self.db.execute(query).fetchone()[0]
            query = "UPDATE sittings SET conversation = ? WHERE id = ?"
            self.db.execute(query, (self.conversation, self._sitting))
        self.present, self._shared = {}, set()

    def open_turn(self, speaker: Referent, label: str, text: str, time: datetime | None) -> None:
        self._speaker, said = speaker, (speaker.identity or "", label, text)
        self.turn, stamp = rows.new_turn(self.db, self._sitting, time, said)
        self._turns[self.turn] = StoredTurn(self.turn, self.conversation, stamp, label, text)
        self._opened = self._opened or self.turn

    def admit(self, person: Referent) -> None:
        """Count someone as present since the sitting began."""
        assert person.identity
        self.present[person], self._pasts = None, {}
        rows.add_presence(self.db, self._sitting, person.identity)
        shared = {"listener": person.identity, "opened": self._opened, "sitting": self._sitting}
        if self._opened < self.turn:
            self.db.executemany(_CATCH_UP, [{**shared, "entity": i} for i in self._referents])
        for by_listener in self._known.values():
            by_listener.pop(person, None)

    def tell(self, referent: Referent, mention: int | None, cues: Iterable[Cue]) -> None:
        """Store what the current turn says of an entity, and let everyone present know it."""
        identity, cues = referent.identity, list(cues)
        assert identity
        rows.add_cues(self.db, identity, self.turn, mention, cues)
        news = []
        for key, words, _ in cues:
            if key.startswith(keys.GENDER):
                votes = int(key.removeprefix(keys.GENDER))
                referent.gender += votes
                query = "UPDATE entities SET gender = gender + ? WHERE identity = ?"
                self.db.execute(query, (votes, identity))
                continue
            speaker = self._speaker if key == keys.BROUGHT_UP else None
            if (referent, key, speaker) not in self._shared:
                self._shared.add((referent, key, speaker))
                known = self._known.get(referent, {})
                for person in [speaker] if speaker else self.present:
                    news.append((identity, person.identity, key, words, self.turn, self._opened))
                    if person in known:
                        known[person].add(key, Fact(words, 1, self.turn, self.turn))
        if news:
            self.db.executemany(_LEARN, news)

    def is_stale(self) -> bool:
        """Whether anyone has edited the memory since this was last asked."""
        old, (self._revision,) = (
            self._revision,
            self.db.execute("SELECT * FROM revision").fetchone(),
        )
        return old not in (None, self._revision)

    def distrust(self) -> None:
        """Note that a transaction was rolled back, so that the next one looks again."""
        self._revision = -1

    def refresh(self) -> dict[Referent, Referent]:
        """Follow edits. Return the referents that were merged into others."""
        self._known, self._turns, self._familiar, self._shared = {}, {}, {}, set()
        self._sittings, self._pasts = {}, {}
        held, self._referents = self._referents, {}
        replacements = {}
        for identity, referent in held.items():
            referent.identity = rows.current(self.db, identity)
            if referent.identity:
                referent.gender = self._entity(referent.identity)[2]
                kept = self._referents.setdefault(referent.identity, referent)
                if kept is not referent:
                    kept.is_fresh &= referent.is_fresh
                    replacements[referent] = kept
            else:
                referent.is_fresh = False
        self.present = {}
        return replacements

    def _entity(self, identity: str) -> tuple[str | None, bool, int]:
        query = "SELECT type, plural, gender FROM entities WHERE identity = ?"
        type, plural, gender = self.db.execute(query, (identity,)).fetchone()
        return type, bool(plural), gender
