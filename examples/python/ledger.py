"""What became of each call, in the same SQLite database as its effect. Entries are kept for good."""

import sqlite3
from contextlib import closing, contextmanager
from typing import NamedTuple

SCHEMA = """
CREATE TABLE IF NOT EXISTS ledger (key TEXT PRIMARY KEY, state TEXT NOT NULL, output TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS balances (account TEXT PRIMARY KEY, points INTEGER NOT NULL);
"""


class Entry(NamedTuple):
    state: str
    output: str = ""


class Ledger:
    def __init__(self, path: str):
        self._path = path
        with closing(sqlite3.connect(path)) as db:
            db.executescript(SCHEMA)

    def run(self, key: str, effect) -> Entry:
        """Commits `effect(db)` together with its entry, unless the call has an entry already."""
        with self._transaction() as db:
            return self._find(db, key) or self._insert(db, key, Entry("committed", effect(db)))

    def fence(self, key: str) -> None:
        """Bars a call that has not run. It waits for one that is running."""
        with self._transaction() as db:
            if not self._find(db, key):
                self._insert(db, key, Entry("abandoned"))

    def find(self, key: str) -> Entry:
        with self._transaction() as db:
            return self._find(db, key) or Entry("not-found")

    @contextmanager
    def _transaction(self):
        with closing(sqlite3.connect(self._path, isolation_level=None)) as db, db:
            # With FULL, a power cut could still bring back the rollback journal and undo a commit.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("BEGIN IMMEDIATE")
            yield db

    @staticmethod
    def _find(db: sqlite3.Connection, key: str) -> Entry | None:
        row = db.execute("SELECT state, output FROM ledger WHERE key = ?", (key,)).fetchone()
        return row and Entry(*row)

    @staticmethod
    def _insert(db: sqlite3.Connection, key: str, entry: Entry) -> Entry:
        db.execute("INSERT INTO ledger VALUES (?, ?, ?)", (key, *entry))
        return entry
