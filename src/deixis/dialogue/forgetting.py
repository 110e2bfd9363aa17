"""Deletes an entity or a conversation, with the words that would give it away."""

from sqlite3 import Connection

from deixis.dialogue import keys, rows
from deixis.dialogue.names import parse_name

_ERASE = "UPDATE turns SET label = NULL, text = NULL WHERE "


def forget_entity(db: Connection, identity: str) -> None:
    """Erase an entity, every turn by it or about it, and what is known only as "its something"."""
    waiting, changed = [identity], set()
    while waiting:
        gone = waiting.pop()
        owned = rows.owned_by(db, gone)
        changed |= {*owned, *_erase(db, gone)}
        waiting += [entity for entity in owned if not _stands_alone(db, entity)]
    rows.relearn(db, changed)


def forget_conversation(db: Connection, conversation: int) -> bool:
    """Erase a conversation and all that was learnt from it. Return whether there was one."""
    sittings = "SELECT id FROM sittings WHERE conversation = ?"
    turns = f"SELECT id FROM turns WHERE sitting IN ({sittings})"
    changed = rows.column(
        db, f"SELECT DISTINCT entity FROM cues WHERE turn IN ({turns})", conversation
    )
    for statement in (
        f"DELETE FROM cues WHERE turn IN ({turns})",
        f"UPDATE turns SET speaker = NULL, label = NULL, text = NULL WHERE id IN ({turns})",
        f"DELETE FROM presence WHERE sitting IN ({sittings})",
    ):
        db.execute(statement, (conversation,))
    for entity in changed:
        if not rows.column(db, "SELECT 1 FROM cues WHERE entity = ? LIMIT 1", entity):
            _delete(db, entity)
    rows.relearn(db, changed)
    return bool(rows.column(db, sittings, conversation))


def forget_everything(db: Connection) -> None:
    """Empty the memory. Sittings stay, as bare numbers, for conversations that are still open."""
    for table in ("entities", "merged", "speakers", "presence", "turns", "cues", "knows"):
        db.execute(f"DELETE FROM {table}")
    rows.relearn(db, ())


def _erase(db: Connection, identity: str) -> list[str]:
    """Erase one entity, and return the others that its name was used to describe."""
    query = f"SELECT DISTINCT words FROM cues WHERE entity = ? AND key LIKE '{keys.NAME}%'"
    names = map(parse_name, rows.column(db, query, identity))
    words = {word for name in names if not name.is_placeholder for word in name.words}
    db.execute(
        _ERASE + "id IN (SELECT turn FROM cues WHERE entity = ? AND mention >= 0)", (identity,)
    )
    db.execute(_ERASE + "speaker = ?", (identity,))
    db.execute("UPDATE turns SET speaker = NULL WHERE speaker = ?", (identity,))
    _delete(db, identity)
    described = []
    for word in words:
        # The name may stand where no mention was found; a namesake's turns stay.
        query = "SELECT turn FROM cues WHERE key = ? AND mention >= 0"
        kept = set(rows.column(db, query, keys.NAME_WORD + word))
        texts = db.execute("SELECT id, text FROM turns WHERE text IS NOT NULL")
        found = [(turn,) for turn, text in texts if turn not in kept and _says(text, word)]
        db.executemany(_ERASE + "id = ?", found)
        query = "DELETE FROM cues WHERE key IN (?, ?) RETURNING entity"
        described += rows.column(db, query, keys.MODIFIER + word, keys.NOUN + word)
    return described


def _says(text: str, word: str) -> bool:
    return f" {word} " in f" {parse_name.__wrapped__(text).whole} ".replace("'s ", " ")


def _delete(db: Connection, identity: str) -> None:
    for table, columns in {
        "cues": ("entity", "owner"),
        "knows": ("entity", "listener"),
        "presence": ("person",),
        "speakers": ("entity",),
        "merged": ("entity",),
        "entities": ("identity",),
    }.items():
        for name in columns:
            db.execute(f"DELETE FROM {table} WHERE {name} = ?", (identity,))


def _stands_alone(db: Connection, identity: str) -> bool:
    query = f"SELECT 1 FROM cues WHERE entity = ? AND (key LIKE '{keys.NAME}%' OR owner NOT NULL)"
    return bool(rows.column(db, query, identity))
