"""Erases one person from the copies of the database that the bot makes by itself."""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path

from bot.storage.copies import delete_copy, made_at
from bot.storage.erasure_of_rows import erase
from bot.storage.files import MIGRATIONS, UnusableDatabase, check_wal, is_empty
from bot.storage.permissions import files_of

log = logging.getLogger(__name__)

_one_at_a_time = threading.Lock()
# What SQLite says of a copy that is sound, but in use, read-only or on a full disk.
_UNWRITABLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


def erase_from_copies(copies: Iterable[Path], user_id: int) -> list[Path]:
    """Erase a person from each copy, and list those that have to wait. It blocks."""
    with _one_at_a_time:
        return [copy for copy in copies if not _clean_or_delete(copy, user_id)]


def _clean_or_delete(copy: Path, user_id: int) -> bool:
    """Clean a copy, or delete one that never can be cleaned. False if it has to wait."""
    try:
        if not _holds_id(copy, user_id, or_half=True) or _clean(copy, user_id):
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


def _clean(copy: Path, user_id: int) -> bool:
    """Erase the person from one copy, and say whether their id has gone from its bytes."""
    if copy.suffix == ".partial":  # a running backup may be writing it
        return False
    check_wal(copy)
    with ExitStack() as stack:
        stack.callback(os.utime, copy, (made_at(copy),) * 2)  # or cleaning would put off its expiry
        connection = stack.enter_context(closing(sqlite3.connect(copy, timeout=1)))
        connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")  # no readers
        if not 0 < connection.execute("PRAGMA user_version").fetchone()[0] <= len(MIGRATIONS):
            return False
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
        while not erase(connection, user_id):
            pass
        with suppress(sqlite3.OperationalError):  # with no room for this, the bytes may be clean anyway
            connection.execute("VACUUM")  # free pages may hold rows that were deleted earlier
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return not _holds_id(copy, user_id, or_half=False)


def _holds_id(copy: Path, user_id: int, *, or_half: bool) -> bool:
    """Search a copy's bytes, which works even if it is damaged. A page may end in the middle of an id."""
    digits = b"%d" % user_id
    as_text = (digits[: len(digits) // 2], digits[len(digits) // 2 :]) if or_half else (digits,)
    # A table's key is a varint: seven bits a byte, and eight in a ninth. These are its last eight bytes.
    rest, last = divmod(user_id, 256 if user_id >> 56 else 128)
    as_key = bytes([*(rest >> shift & 0x7F | 0x80 for shift in range(42, -1, -7)), last])
    for file in files_of(copy):
        if not is_empty(file):
            with file.open("rb") as opened, mmap(opened.fileno(), 0, access=ACCESS_READ) as content:
                if any(content.find(form) >= 0 for form in (*as_text, as_key, user_id.to_bytes(8, "big"))):
                    return True
    return False
