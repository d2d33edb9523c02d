"""Erases one person from the copies of the database that the bot makes by itself."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from bot.storage.copies import delete_copy, is_daily, made_at
from bot.storage.erasure_of_rows import erase
from bot.storage.files import MIGRATIONS, UnusableDatabase, check_wal, format_of, is_empty, writing
from bot.storage.paths import files_of

log = logging.getLogger(__name__)

CHUNK = 1 << 18  # bytes searched at once. A search holds the GIL, and so holds up every click.

_one_at_a_time = threading.Lock()
# What SQLite says of a copy that is sound, but in use, read-only or on a full disk, or of giving up.
_UNWRITABLE = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN),
    *(sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_INTERRUPT),
)


def erase_from_copies(
    copies: Iterable[Path], user_id: int, give_up: Callable[[], bool] = lambda: False
) -> list[Path]:
    """Erase a person from each copy, and list those that have to wait. It blocks, until `give_up` says so."""
    with _one_at_a_time:
        return [copy for copy in copies if give_up() or not _clean_or_delete(copy, user_id, give_up)]


def _clean_or_delete(copy: Path, user_id: int, give_up: Callable[[], bool]) -> bool:
    """Clean a copy, or delete one that never can be cleaned. False if it has to wait."""
    # A daily backup's free pages are as blank as the database's. It seldom needs a vacuum's time and space.
    vacuums = (False, True) if is_daily(copy) else (True,)
    try:
        if not _holds_id(copy, user_id, or_half=True):
            return True
        if any(_clean(copy, user_id, give_up, vacuum=vacuum) for vacuum in vacuums):
            return True
    except (sqlite3.Error, OSError, ValueError, UnusableDatabase) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNWRITABLE:
            return False
    try:
        delete_copy(copy)
    except OSError:
        return False
    log.warning("database: deleted %s, since someone asked to be forgotten", copy.name)
    return True


def _clean(copy: Path, user_id: int, give_up: Callable[[], bool], *, vacuum: bool) -> bool:
    """Erase the person from one copy, and say whether their id has gone from its bytes."""
    if copy.suffix == ".partial":  # a running backup may be writing it
        return False
    check_wal(copy)
    no_vacuum = None
    with ExitStack() as stack:
        stack.callback(os.utime, copy, (made_at(copy),) * 2)  # or cleaning would put off its expiry
        connection = stack.enter_context(writing(copy, timeout=1))
        connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")  # no readers
        if not 0 < format_of(connection) <= len(MIGRATIONS):
            return False
        connection.execute("PRAGMA foreign_keys = ON")
        connection.set_progress_handler(give_up, 100_000)
        while not erase(connection, user_id):
            pass
        try:
            if vacuum:
                connection.execute("VACUUM")  # free pages may hold rows that were deleted earlier
        except sqlite3.OperationalError as error:  # with no room for it, the bytes may be clean anyway
            no_vacuum = error
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    remains = _holds_id(copy, user_id, or_half=False)
    if remains and no_vacuum:
        raise no_vacuum  # so that a full disk does not cost the copy
    return not remains


def _holds_id(copy: Path, user_id: int, *, or_half: bool) -> bool:
    """Search a copy's bytes, which works even if it is damaged. A page may end in the middle of an id."""
    digits = b"%d" % user_id
    as_text = (digits[: len(digits) // 2], digits[len(digits) // 2 :]) if or_half else (digits,)
    # A table's key is a varint: seven bits a byte, and eight in a ninth. These are its last eight bytes.
    rest, last = divmod(user_id, 256 if user_id >> 56 else 128)
    as_key = bytes([*(rest >> shift & 0x7F | 0x80 for shift in range(42, -1, -7)), last])
    forms = (*as_text, as_key, user_id.to_bytes(8, "big"))
    for file in files_of(copy):
        if not is_empty(file):
            with file.open("rb") as opened:
                content = b""
                while chunk := opened.read(CHUNK):
                    content = content[-32:] + chunk  # an id may lie across two chunks
                    if any(form in content for form in forms):
                        return True
    return False
