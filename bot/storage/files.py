"""Locks, checks, migrates and backs up the database's file."""

import logging
import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from bot.storage.copies import delete_copy
from bot.storage.paths import LOCK, beside, why_not_files

log = logging.getLogger(__name__)

APPLICATION_ID = 0x50535452  # "PSTR", in SQLite's header
SQLITE_VERSION = sqlite3.sqlite_version
# By name, because another installed package may put its own files in a folder called `migrations`.
_MIGRATION_NAMES = (
    "0001_games.sql",
    "0002_records.sql",
    "0003_seats.sql",
    "0004_tables.sql",
    "0005_daily.sql",
    "0006_nights.sql",
    "0007_kinds.sql",
    "0008_emojis.sql",
    "0009_announcements.sql",
    "0010_daily_habit.sql",
    "0011_languages.sql",
)
MIGRATIONS = [Path(__file__).parents[2] / "migrations" / name for name in _MIGRATION_NAMES]

LOCK_WAIT_SECONDS = 0.5  # `is_locked` holds the lock for an instant, which must not fail a start
PAGES_A_STEP = 1024  # 4 MB, after which a backup can give up

_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
TABLE_COLUMNS = """
    SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
    WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"""


class UnusableDatabase(Exception):
    """The bot cannot use a database file. The text tells the host what is wrong and what to do."""


class Damaged(UnusableDatabase):
    def __init__(self, path: Path, damage: str) -> None:
        self.path, self.damage = path, " ".join(damage.replace("*** in database main ***", "").split())
        self.finding = f"The database {path} is damaged ({self.damage})."
        super().__init__(f"{self.finding} Stop the bot and restore a backup with `pstro restore PATH`.")


def require_files(path: Path) -> None:
    """Refuse a database or a backup that is a pipe, a device or a broken link, or has one beside it."""
    if reason := why_not_files(path):
        raise UnusableDatabase(reason)


@contextmanager
def writing(path: Path, **options: Any) -> Iterator[sqlite3.Connection]:
    """Open a connection that wipes what it rewrites or deletes, which would otherwise outlive an erasure."""
    with closing(sqlite3.connect(path, **options)) as connection:
        connection.execute("PRAGMA secure_delete = ON")
        yield connection


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a read-only connection, and turn SQLite's errors into `UnusableDatabase`."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            yield connection
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the broken bytes
        raise Damaged(path, "its schema is unreadable") from error
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE_CODES:
            raise Damaged(path, str(error)) from error
        raise UnusableDatabase(
            f"Cannot read the database {path}: {error}. "
            "Close whatever else has it open, and check its disk, its owner and PSTRO_DB."
        ) from error


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second bot, or a restore, off the database. Its file also marks the database as used."""
    try:
        held = FileLock(beside(path, LOCK), timeout=LOCK_WAIT_SECONDS, thread_local=False).acquire()
    except Timeout as error:
        raise UnusableDatabase(
            f"Another Pstro process is already using the database {path}. Stop that one first."
        ) from error
    try:
        with held:
            yield
    finally:
        with suppress(OSError):  # `check_header` goes by this file, and on Windows the library deletes it
            beside(path, LOCK).touch()


def is_locked(path: Path) -> bool:
    """Say whether a bot or a restore holds the database. Not by `FileLock`, which would create its file."""
    try:
        lock = beside(path, LOCK).open("rb", buffering=0)
    except FileNotFoundError:
        return False
    with lock:
        try:
            if sys.platform == "win32":
                lock.read(1)  # a locked byte cannot be read
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return True
    return False


def is_empty(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def format_of(connection: sqlite3.Connection) -> int:
    """Give an open database's format: the number of the last migration applied."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def read_version(path: Path) -> int:
    """Return the format version, or 0 for no database yet. Refuse a file that this release must not touch."""
    require_files(path)
    if not path.exists():
        return 0
    with reading(path) as connection:
        version = format_of(connection)
        application = connection.execute("PRAGMA application_id").fetchone()[0]
        empty = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0
    if version > len(MIGRATIONS):
        raise UnusableDatabase(
            f"The database {path} was written by a newer release (format {version}; this one knows up to "
            f"{len(MIGRATIONS)}). It has not been changed. Upgrade Pstro, or restore an older backup."
        )
    if application != APPLICATION_ID and not empty:
        raise UnusableDatabase(
            f"{path} is another program's database. Set PSTRO_DB to a file of Pstro's own."
        )
    if version < 0 or (version == 0 and not empty):
        raise Damaged(path, "it has lost its format number")
    return version


def check_wal(path: Path) -> None:
    """Refuse a -wal that belongs to another file, since SQLite would apply its pages to this one.

    Do not call it while this process has the database open: closing any handle drops SQLite's locks.
    """
    require_files(path)
    wal = beside(path, "-wal")
    if is_empty(wal):
        return
    if is_empty(path):
        raise Damaged(path, f"it is missing or empty, though {wal.name} is there")
    if is_backup(path):
        raise Damaged(path, f"it is a backup, beside the {wal.name} of the database that it replaced")


def is_backup(path: Path) -> bool:
    """Tell a backup from a database that a bot has run on, whose header says that it uses a -wal."""
    with path.open("rb") as file:
        return file.read(20)[18:] == b"\1\1"


def check_every_page(path: Path, give_up: Callable[[], bool] | None = None) -> None:
    """Read the whole file. Raise `Damaged` if its structure is broken, or a table or column is missing."""
    expected = _columns_of(read_version(path))
    with reading(path) as connection:
        if missing := expected.difference(connection.execute(TABLE_COLUMNS)):
            raise Damaged(path, f"it has no column {'.'.join(min(missing))}")
        connection.set_progress_handler(give_up, 1_000_000)
        verdict: str = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
    if verdict != "ok":
        raise Damaged(path, verdict)


def create_if_empty(path: Path) -> None:
    """Make a missing or empty file into a database with no tables."""
    if is_empty(path):
        path.touch(mode=0o600)  # it will hold interaction tokens and the secrets of running games
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")


def migrate(path: Path) -> None:
    """Bring the database to the newest format, after backing up one that is older."""
    version = read_version(path)
    if 0 < version < len(MIGRATIONS):
        copy = _unused_name(beside(path, f".format-{version}.bak"))
        back_up(path, copy)
        log.info("database: backed up to %s before migrating", copy)
    create_if_empty(path)
    with writing(path, isolation_level=None) as connection:
        # In a restored backup this waits for readers, such as `pstro check`, longer than the bot's own would.
        connection.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            connection.executescript(
                f"BEGIN IMMEDIATE; {script.read_text(encoding='utf-8')}; PRAGMA user_version = {number};"
                f"PRAGMA application_id = {APPLICATION_ID}; COMMIT;"
            )
            log.info("database: applied %s", script.name)


def back_up(path: Path, target: Path, give_up: Callable[[], bool] = lambda: False) -> None:
    """Copy the database, even while the bot writes. The target appears whole and sound, or not at all.

    `give_up` is asked again and again. If it says yes, `UnusableDatabase` is raised.
    """
    require_files(path)
    require_files(target)
    partial = beside(target, f".pstro-{os.getpid()}.partial")
    try:
        partial.touch(mode=0o600)
        with reading(path) as source:
            # One snapshot for all steps, or each of the bot's writes would start the copy again.
            source.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            _copy(source, partial, give_up)
        _go_on(give_up)
        partial.replace(target)
    except Damaged as found:  # the copy is page for page, so the damage is the original's
        raise Damaged(path, found.damage) from found
    except OSError as error:
        remedy = "It needs a folder of this user's, with free space."
        raise UnusableDatabase(f"Cannot write the backup {target}: {error.strerror}. {remedy}") from error
    finally:
        with suppress(OSError):
            delete_copy(partial)


def _go_on(give_up: Callable[[], bool]) -> None:
    if give_up():
        raise UnusableDatabase("The backup was given up.")


def _copy(source: sqlite3.Connection, partial: Path, give_up: Callable[[], bool]) -> None:
    def after_step(*_: int) -> None:
        os.fsync(file.fileno())  # a little at a time, or a move's own sync would queue behind all of it
        _go_on(give_up)

    try:
        with partial.open("r+b") as file, writing(partial) as copy:
            source.backup(copy, pages=PAGES_A_STEP, progress=after_step)
            source.rollback()  # the -wal grows for as long as it is read
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, with no -wal beside it
            check_every_page(partial, give_up)
            with copy:  # with no revision, a restored game redraws its messages, which will have changed
                copy.execute(
                    "UPDATE ledgers SET ledger = json_remove(ledger, '$.revision') WHERE json_valid(ledger)"
                )
    except sqlite3.OperationalError as error:  # or `reading` would blame the source for it
        raise OSError(0, str(error)) from error


def _columns_of(version: int) -> set[tuple[str, str]]:
    with closing(sqlite3.connect(":memory:")) as model:
        for script in MIGRATIONS[:version]:
            model.executescript(script.read_text(encoding="utf-8"))
        return set(model.execute(TABLE_COLUMNS))


def _unused_name(path: Path) -> Path:
    numbered = (path.with_suffix(f".{number}{path.suffix}") for number in count(2))
    return next(name for name in chain([path], numbered) if not name.exists())
