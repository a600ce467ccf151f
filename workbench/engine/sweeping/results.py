"""The outcomes of a sweep's points, in an SQLite file, so that memory stays flat and a kill loses nothing."""

import json
import math
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.engine.results.recording import Summary
from workbench.engine.sweeping.points import Outcome

FIGURES = ("mean", "low", "high")
ABSENT = -math.inf
"""In place of the figures of a series that a run does not have. NaN is a series without a value."""
BLOCK = 512

Row = tuple[int, bytes, bytes, str | None]
"""A point's number, its digest, the three figures of each series as float64, and its error."""

_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -256;
CREATE TABLE IF NOT EXISTS sweep (fingerprint TEXT);
CREATE TABLE IF NOT EXISTS series (name TEXT);
CREATE TABLE IF NOT EXISTS runs (number INTEGER PRIMARY KEY, digest BLOB, figures BLOB, error TEXT);
CREATE INDEX IF NOT EXISTS failures ON runs (number) WHERE error IS NOT NULL;
"""


class Results:
    """Any thread may use them. Without a path, they are in a temporary file that goes when they do."""

    def __init__(self, path: Path | None = None, fingerprint: str = "") -> None:
        self.lock = threading.RLock()
        """While it is held, nothing is added."""
        self.journal: Results | None = None
        """Whatever is added goes there too."""
        self._name = path or "the temporary file of results"
        with self._guarded():
            self._db = sqlite3.connect(path or "", timeout=0, check_same_thread=False)
            self.close = weakref.finalize(self, self._db.close)
            self._db.executescript(_SETUP)
        with self._transaction() as db:
            if not (found := db.execute("SELECT fingerprint FROM sweep").fetchone()):
                db.execute("INSERT INTO sweep VALUES (?)", [fingerprint])
            elif found != (fingerprint,):
                raise InputError(f"{path}: holds a different sweep; repeat that one, or delete this file")
            self.series: list[str] = [name for (name,) in db.execute("SELECT name FROM series ORDER BY rowid")]
            """Those of all the runs so far."""
            self.done, self.failed = db.execute("SELECT count(*), count(error) FROM runs").fetchone()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            busy = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
            raise InputError(f"{self._name}: {'another sweep is using it' if busy else error}") from None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self.lock, self._guarded(), self._db:
            yield self._db

    def _select(self, query: str, *values: object) -> list[Row]:
        with self._transaction() as db:
            return db.execute(f"SELECT * FROM runs WHERE {query}", values).fetchall()

    def add(self, outcomes: Sequence[Outcome]) -> None:
        if self.journal:
            self.journal.add(outcomes)
        with self.lock:
            series, rows = dict.fromkeys(self.series), []
            for number, digest, summary, error in outcomes:
                found = summary or {}
                series |= dict.fromkeys(found)
                figures = [found[name][key] if name in found else ABSENT for name in series for key in FIGURES]
                rows.append((number, bytes.fromhex(digest or ""), np.array(figures, "<f8").tobytes(), error))
            self.add_rows(rows, list(series))

    def add_rows(self, rows: Sequence[Row], series: Sequence[str]) -> None:
        """`series` must begin with those that are known. A point that is already here stays as it is."""
        with self._transaction() as db:
            db.executemany("INSERT INTO series VALUES (?)", [[name] for name in series[len(self.series) :]])
            insert = "INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)"
            failed = db.executemany(insert, [row for row in rows if row[3] is not None]).rowcount
            good = db.executemany(insert, [row for row in rows if row[3] is None]).rowcount
            db.commit()
            self.series, self.done, self.failed = list(series), self.done + failed + good, self.failed + failed

    def take(self, other: "Results") -> None:
        """Add all of another's outcomes."""
        for rows in other.blocks():
            if other.series[: len(self.series)] == self.series:
                self.add_rows(rows, other.series)
            else:
                self.add([*map(other._outcome, rows)])

    def blocks(self, failures: bool = False) -> Iterator[list[Row]]:
        """All the rows in order, or only those with an error, a few at a time."""
        last, which = -1, "error IS NOT NULL AND " * failures
        while rows := self._select(f"{which}number > ? ORDER BY number LIMIT {BLOCK}", last):
            yield rows
            last = rows[-1][0]

    def outcomes(self, failures: bool = False) -> Iterator[Outcome]:
        return (self._outcome(row) for rows in self.blocks(failures) for row in rows)

    def outcome(self, number: int) -> Outcome | None:
        return next((self._outcome(row) for row in self._select("number = ?", number)), None)

    def _outcome(self, row: Row) -> Outcome:
        number, digest, figures, error = row
        summary: Summary = {
            name: {key: value if math.isfinite(value) else None for key, value in zip(FIGURES, three, strict=True)}
            for name, three in zip(self.series, np.frombuffer(figures, "<f8").reshape(-1, 3).tolist(), strict=False)
            if three[0] != ABSENT
        }
        return number, digest.hex() if digest else None, summary if error is None else None, error

    def missing(self, count: int) -> Iterator[int]:
        """The numbers below `count` that have no outcome yet."""
        for first in range(0, count, BLOCK):
            done = {row[0] for row in self._select("number BETWEEN ? AND ?", first, first + BLOCK - 1)}
            yield from (number for number in range(first, min(first + BLOCK, count)) if number not in done)

    def figures(self, series: str, numbers: Array) -> tuple[Array, Array]:
        """The mean and its interval along a new last axis, NaN where there is none; and which of the points failed."""
        flat = numbers.ravel()
        values, failed = np.full((len(flat), 3), np.nan), np.zeros(len(flat), bool)
        at = 24 * (self.series.index(series) if series in self.series else 2**24)
        query = "SELECT key, substr(figures, ?, 24), runs.error FROM json_each(?) JOIN runs ON number = value"
        for first in range(0, len(flat), 8 * BLOCK):
            with self._transaction() as db:
                rows = db.execute(query, [at + 1, json.dumps(flat[first : first + 8 * BLOCK].tolist())]).fetchall()
            good = {first + k: three for k, three, error in rows if three and error is None}
            values[list(good)] = np.frombuffer(b"".join(good.values()), "<f8").reshape(-1, 3)
            failed[[first + k for k, _, error in rows if error is not None]] = True
        values[~np.isfinite(values)] = np.nan
        return values.reshape(*numbers.shape, 3), failed.reshape(numbers.shape)
