"""Keeps the numbers of games and nights from being used twice, since buttons in Discord carry them for ever.

It is all kept in SQLite's `sqlite_sequence`, which every format has. SQLite ignores the rows that name no
table, and those record the numbers that were skipped: ('games skipped after 17', 40) stands for 18 to 40.
"""

import sqlite3
import time
from collections.abc import Mapping

_TABLES = ("games", "nights")
_PER_SECOND = 1000  # far more than Discord lets a bot open. It makes 13 digits, of a custom_id's 18.


def last_numbers(connection: sqlite3.Connection) -> dict[str, int]:
    """Give the last number used, by table. It is empty before `start_numbers`."""
    found = dict(connection.execute("SELECT name, seq FROM sqlite_sequence WHERE name IN (?, ?)", _TABLES))
    return dict.fromkeys(_TABLES, 0) | found if found else {}


def has_given(connection: sqlite3.Connection, table: str, number: int) -> bool:
    """Say whether this database gave out a number itself, and so knows what became of it."""
    skipped = any(number in numbers for numbers in _skipped(connection, table))
    return not skipped and number <= last_numbers(connection).get(table, 0)


def has_given_all_since(backup: sqlite3.Connection, old: sqlite3.Connection) -> bool:
    """Say whether the old database gave out every number that has been used since the backup."""
    return _is_level_or_ahead(old, backup) and all(_skipped(old, t) <= _skipped(backup, t) for t in _TABLES)


def start_numbers(connection: sqlite3.Connection, used_before: bool) -> None:
    """Decide where a new database's numbers start, and commit: at 1, unless some have been used before."""
    with connection:
        _skip_to(connection, _by_the_time() if used_before else {})


def skip_used_numbers(backup: sqlite3.Connection, old: sqlite3.Connection | None) -> None:
    """Skip the numbers that have been used since a backup. Go by the time if the old database cannot tell."""
    used = last_numbers(old) if old else {}
    if not (old and _is_level_or_ahead(old, backup)):
        used = {table: max(number, used.get(table, 0)) for table, number in _by_the_time().items()}
    _skip_to(backup, used)


def _is_level_or_ahead(old: sqlite3.Connection, backup: sqlite3.Connection) -> bool:
    used = last_numbers(old)
    return bool(used) and all(used[table] >= last for table, last in last_numbers(backup).items())


def _skipped(connection: sqlite3.Connection, table: str) -> set[range]:
    rows = connection.execute(
        "SELECT * FROM sqlite_sequence WHERE name LIKE ?", (f"{table} skipped after %",)
    )
    return {range(int(name.split()[-1]) + 1, last + 1) for name, last in rows}


def _by_the_time() -> dict[str, int]:
    return dict.fromkeys(_TABLES, int(time.time() * _PER_SECOND))


def _skip_to(connection: sqlite3.Connection, used: Mapping[str, int]) -> None:
    """Move the counters on. A format that has no nights keeps their row until a migration adds them."""
    before = last_numbers(connection)
    for table in _TABLES:
        last = before.get(table, 0)
        new = max(last, used.get(table, 0))
        connection.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        rows = [(table, new), (f"{table} skipped after {last}", new)] if new > last else [(table, last)]
        connection.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", rows)
