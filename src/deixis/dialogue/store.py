"""The memory's SQLite file: opening it safely, transactions, and wiping what was deleted."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from deixis.core import FormatError, InputError
from deixis.dialogue.keys import TALKED_OF
from deixis.formats.files import AnyPath, writing

VERSION = 1
PRIVATE = 0o600

_APPLICATION = int.from_bytes(b"Deix")
_SCHEMA = Path(__file__).with_name("schema.sql")
# These lead from a person to their latest sittings, and on to who was talked of there.
_LATER_INDEXES = (
    "presence_by_person ON presence (person, sitting)",
    "turns_by_sitting ON turns (sitting)",
    f"talk_by_turn ON cues (turn, entity) WHERE key = '{TALKED_OF}'",
)
_PATIENCE_SECONDS = 60
_DAMAGED = "this memory is damaged, or is not one; restore a copy or choose another file"


class Store:
    """A connection that threads may share. Without a path, nothing is written to disk."""

    def __init__(self, path: AnyPath | None = None) -> None:
        self.path = None if path is None else Path(path).expanduser().absolute()
        self._name = path
        self._lock, self._is_closed = RLock(), False
        with self._errors():
            if self.path:
                self._check(self.path)
            self.db = _connect(self.path, "rw")
            # Deleted text is overwritten, and none goes to a temporary file.
            self.db.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY"
            )
            if _pragma(self.db, "user_version") == 0:
                self._create()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """Commit the block as a whole or not at all. An inner block is part of the outer one."""
        with self._lock:
            if self._is_closed:
                raise InputError("this memory is closed; open it again")
            if self.db.in_transaction:
                yield self.db
                return
            with self._errors(), self.db:
                self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield self.db

    def wipe(self) -> None:
        """Leave no trace of deleted rows in the file or its log."""
        with self._lock, self._errors():
            self.db.execute("VACUUM")
            if self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                problem = (
                    "deleted, but traces stay on disk until the program that is reading it ends"
                )
                raise FormatError(problem, self._name)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self.db.close()

    def _check(self, path: Path) -> None:
        """Create a private file, or refuse a bad one before anything can write to it."""
        with writing(self._name or path):
            # Closing a descriptor would drop the locks of this process's other connections.
            if not path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, PRIVATE))
            # A writable connection would move a log into the file; a read-only one would leave one.
            with closing(_connect(path, "ro" if Path(f"{path}-wal").exists() else "rw")) as db:
                db.execute("BEGIN")
                kind, version = _pragma(db, "application_id"), _pragma(db, "user_version")
                is_empty = (kind, version, _pragma(db, "schema_version")) == (0, 0, 0)
                if kind == _APPLICATION and version > VERSION:
                    raise FormatError("made by a newer Deixis; upgrade to open it", self._name)
                if not (is_empty or kind == _APPLICATION) or _pragma(db, "quick_check(1)") != "ok":
                    raise FormatError(_DAMAGED, self._name)
            if is_empty:
                path.chmod(PRIVATE)

    def _create(self) -> None:
        # SQLite does not wait for the lock that this needs, and another process may be here too.
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                self.db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        with self.transaction() as db:
            if _pragma(db, "user_version") == 0:
                for statement in _SCHEMA.read_text("utf-8").split(";\n"):
                    db.execute(statement)
                add_indexes(db)
                db.execute(f"PRAGMA application_id = {_APPLICATION}")
                db.execute(f"PRAGMA user_version = {VERSION}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            problem = f"{error}; check the path, permissions, free space and who else has it open"
            raise FormatError(problem, self._name) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise FormatError(_DAMAGED, self._name) from error


def add_indexes(db: sqlite3.Connection) -> None:
    """Add the indexes that an older memory lacks. Older versions can still use the file."""
    for index in _LATER_INDEXES:
        db.execute(f"CREATE INDEX IF NOT EXISTS {index}")


def storable(text: str) -> str:
    """The text less lone surrogates, which SQLite cannot take."""
    return text.encode(errors="replace").decode()


def _connect(path: Path | None, mode: str) -> sqlite3.Connection:
    address = f"{path.as_uri()}?mode={mode}" if path else ":memory:"
    return sqlite3.connect(
        address, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )


def _pragma(db: sqlite3.Connection, name: str) -> Any:
    return db.execute(f"PRAGMA {name}").fetchone()[0]
