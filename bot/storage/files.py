"""The database as a file: what version it is, migrating it, and copying it."""

import logging
import os
import sqlite3
from contextlib import closing
from pathlib import Path

log = logging.getLogger(__name__)

APPLICATION_ID = 0x50535452  # "PSTR", in SQLite's header
MIGRATIONS = sorted((Path(__file__).parents[2] / "migrations").glob("[0-9][0-9][0-9][0-9]_*.sql"))


class UnusableDatabase(Exception):
    """Its text tells the host what is wrong and what to do."""


def read_version(path: Path) -> int:
    """The format version, 0 for no database yet. Raises for a file that this release must not touch."""
    if not path.exists():
        return 0
    try:
        with closing(_read_only(path)) as connection:
            version: int = connection.execute("PRAGMA user_version").fetchone()[0]
            application = connection.execute("PRAGMA application_id").fetchone()[0]
            empty = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0
    except sqlite3.Error as error:
        raise UnusableDatabase(
            f"Cannot read the database {path}: {error}. Correct PSTRO_DB, or restore a backup."
        ) from error
    if version > len(MIGRATIONS):
        raise UnusableDatabase(
            f"The database {path} was written by a newer release (format {version}; this one knows up to "
            f"{len(MIGRATIONS)}). It has not been changed. Upgrade Pstro, or restore an older backup."
        )
    if application != APPLICATION_ID and not empty:
        raise UnusableDatabase(
            f"{path} is another program's database. Set PSTRO_DB to a file of Pstro's own."
        )
    return version


def migrate(path: Path) -> None:
    version = read_version(path)
    if version == len(MIGRATIONS):
        return
    if version:
        copy = _unused_name(path.with_name(f"{path.name}.format-{version}.bak"))
        back_up(path, copy)
        log.info("database: backed up to %s before migrating", copy)
    path.touch(mode=0o600)  # it holds interaction tokens and the secrets of running games
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            connection.executescript(
                f"BEGIN IMMEDIATE; {script.read_text(encoding='utf-8')}; PRAGMA user_version = {number};"
                f"PRAGMA application_id = {APPLICATION_ID}; COMMIT;"
            )
            log.info("database: applied %s", script.name)


def back_up(path: Path, target: Path) -> None:
    """A consistent copy, also while the bot writes. The target appears whole or not at all."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        partial.touch(mode=0o600)
        with closing(_read_only(path)) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, with no -wal beside it
            with copy:  # by the time it is restored, the messages will show something else
                copy.execute(
                    "UPDATE ledgers SET ledger = json_remove(ledger, '$.revision') WHERE json_valid(ledger)"
                )
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UnusableDatabase(f"Cannot write the backup {target}: {cause}.") from error
    finally:
        if partial.exists():
            partial.unlink()


def find_damage(path: Path) -> str | None:
    try:
        with closing(_read_only(path)) as connection:
            verdict: str = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else " ".join(verdict.split())


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _unused_name(path: Path) -> Path:
    candidate, copies = path, 1
    while candidate.exists():
        copies += 1
        candidate = path.with_suffix(f".{copies}{path.suffix}")
    return candidate
