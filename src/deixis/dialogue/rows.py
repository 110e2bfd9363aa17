"""The writes and look-ups that conversations and edits share. The caller holds a transaction."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime
from sqlite3 import Connection

from deixis.dialogue import keys
from deixis.dialogue.keys import Cue
from deixis.dialogue.names import parse_name

EVERYONE = ""

_RELEARN = f"""
    INSERT INTO knows
    SELECT entity, person, key, max(words), count(DISTINCT sitting), min(turn), max(turn)
    FROM cues JOIN turns ON turns.id = turn JOIN presence USING (sitting)
    WHERE entity = ? AND key NOT LIKE '{keys.GENDER}%'
    AND (key != '{keys.BROUGHT_UP}' OR person = speaker) GROUP BY person, key
"""
_RECOUNT = f"""
    UPDATE entities SET gender = (
        SELECT total(substr(key, 3)) FROM cues WHERE entity = identity AND key LIKE '{keys.GENDER}%'
    ) WHERE identity = ?
"""


def new_entity(db: Connection, type: str | None, plural: bool) -> str:
    """Return a new identity. It is random, so that it gives nothing away once it is forgotten."""
    identity = os.urandom(8).hex()
    db.execute("INSERT INTO entities VALUES (?, ?, ?, 0)", (identity, type, plural))
    return identity


def current(db: Connection, identity: str) -> str | None:
    """The identity by which an entity now goes; None if there is none, or it was forgotten."""
    query = "SELECT identity FROM entities WHERE identity = ?1 "
    query += "UNION ALL SELECT entity FROM merged WHERE old = ?1"
    return next(iter(column(db, query, identity)), None)


def speaker(db: Connection, label: str) -> str | None:
    """The identity of whoever speaks under a label."""
    found = column(db, "SELECT entity FROM speakers WHERE label = ?", parse_name(label).whole)
    return next(iter(found), None)


def has_spoken(db: Connection, identity: str) -> bool:
    """Whether an entity has a speaker's label."""
    return bool(column(db, "SELECT 1 FROM speakers WHERE entity = ?", identity))


def namesakes(db: Connection, key: str, limit: int = -1) -> list[str]:
    """The entities with a name, or a word of one, whoever knows it."""
    # The pattern lets SQLite use its index of names.
    query = "SELECT DISTINCT entity FROM cues WHERE key = ? AND key GLOB '[wn] *' LIMIT ?"
    return column(db, query, key, limit)


def set_speaker(db: Connection, label: str, identity: str) -> None:
    """Say who speaks under a label."""
    db.execute("REPLACE INTO speakers VALUES (?, ?)", (parse_name(label).whole, identity))


def new_sitting(db: Connection, conversation: int | None) -> int:
    """Start a sitting. Seeded facts belong to no conversation."""
    return db.execute("INSERT INTO sittings VALUES (NULL, ?)", (conversation,)).lastrowid or 0


def add_presence(db: Connection, sitting: int, person: str) -> None:
    """Note that someone hears all of a sitting."""
    db.execute("INSERT OR IGNORE INTO presence VALUES (?, ?)", (sitting, person))


def new_turn(
    db: Connection, sitting: int, time: datetime | None, said: tuple[str, str, str] | None
) -> tuple[int, str]:
    """Store a speaker's identity, label and text. Return the turn's id and its time in UTC."""
    stamp = (time or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds")
    row = (sitting, stamp, *(said or (None, None, None)))
    return db.execute("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0, stamp


def add_cues(
    db: Connection, entity: str, turn: int, mention: int | None, cues: Iterable[Cue]
) -> None:
    """Store what a mention said."""
    rows = [(entity, turn, mention, *cue) for cue in cues]
    db.executemany("INSERT INTO cues VALUES (?, ?, ?, ?, ?, ?)", rows)


def relearn(db: Connection, identities: Iterable[str]) -> None:
    """Work out again what everyone knows of some entities, after their cues have changed."""
    rows = [(identity,) for identity in set(identities)]
    for statement in ("DELETE FROM knows WHERE entity = ?", _RELEARN, _RECOUNT):
        db.executemany(statement, rows)
    db.execute("UPDATE revision SET number = number + 1")


def owned_by(db: Connection, owner: str) -> list[str]:
    """The entities that were described by their relation to this one."""
    return column(db, "SELECT DISTINCT entity FROM cues WHERE owner = ?", owner)


def merge(db: Connection, kept: str, gone: str) -> None:
    """Make two entities one, which knows all that either of them heard."""
    changed = [kept, gone, *owned_by(db, gone)]
    for statement in (
        "UPDATE cues SET entity = ?1 WHERE entity = ?2",
        "UPDATE cues SET owner = ?1, key = replace(key, ?2, ?1) WHERE owner = ?2",
        "DELETE FROM cues WHERE owner IN (?1, ?2) AND entity = owner",
        "UPDATE merged SET entity = ?1 WHERE entity = ?2",
        "INSERT INTO merged VALUES (?2, ?1)",
    ):
        db.execute(statement, (kept, gone))
    if db.execute("UPDATE speakers SET entity = ? WHERE entity = ?", (kept, gone)).rowcount:
        changed += column(db, "SELECT DISTINCT entity FROM knows WHERE listener = ?", gone)
        db.execute("UPDATE turns SET speaker = ? WHERE speaker = ?", (kept, gone))
        db.execute("UPDATE OR REPLACE presence SET person = ? WHERE person = ?", (kept, gone))
    db.execute("DELETE FROM entities WHERE identity = ?", (gone,))
    relearn(db, changed)


def column(db: Connection, query: str, *values: object) -> list[str]:
    """The first value of each row."""
    return [row[0] for row in db.execute(query, values)]
