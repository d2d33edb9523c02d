"""Erasing a person from the copies that the bot makes unasked."""

import logging
import sqlite3
import threading
from contextlib import closing, suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path

from bot.storage.copies import delete_copy, keeping_age, own_copies
from bot.storage.formats import SNAPSHOT_VERSION, read_snapshot, write_snapshot
from bot.storage.nights import NIGHTS_NAMING, SAVE_NIGHT, snapshot_without
from bot.storage.permissions import COMPANIONS, beside
from bot.table.ending import without

log = logging.getLogger(__name__)

_TABLES_WITH_PEOPLE = (
    "SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c"
    " WHERE t.type = 'table' AND c.name = 'user_id'"
)
_one_at_a_time = threading.Lock()


def erase_from_copies(database: Path, user_id: int) -> bool:
    """Blocks. A copy from which erasure cannot be proved is deleted. False if one is left as it was."""
    erased = True
    with _one_at_a_time:
        for copy in own_copies(database):
            with suppress(sqlite3.Error, OSError, ValueError):
                if copy.suffix == ".bak":
                    _erase(copy, user_id)
                    continue
                if not _may_name(copy, user_id):
                    continue
            try:
                delete_copy(copy)
                log.warning("database: deleted %s, since someone asked to be forgotten", copy.name)
            except OSError as error:
                log.error(
                    "database: delete %s by hand, since someone asked to be forgotten (%s)",
                    copy,
                    error.strerror,
                )
                erased = False
    return erased


def _may_name(copy: Path, user_id: int) -> bool:
    """By its bytes, since it may be damaged. In halves, since a page may end in the middle of an id."""
    digits = str(user_id).encode()
    spellings = digits[: len(digits) // 2], digits[len(digits) // 2 :], user_id.to_bytes(8, "big")
    for file in (beside(copy, suffix) for suffix in ("", *COMPANIONS)):
        if file.exists() and file.stat().st_size:
            with file.open("rb") as opened, mmap(opened.fileno(), 0, access=ACCESS_READ) as content:
                if any(content.find(spelling) >= 0 for spelling in spellings):
                    return True
    return False


def _erase(copy: Path, user_id: int) -> None:
    with keeping_age(copy), closing(sqlite3.connect(copy)) as connection, connection:
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("DELETE FROM games WHERE guild_id = 0 AND instr(snapshot, ?)", (str(user_id),))
        naming = "SELECT id, snapshot_version, snapshot FROM games WHERE instr(snapshot, ?)"
        for game_id, version, snapshot in connection.execute(naming, (str(user_id),)).fetchall():
            # It must stay readable by the release that wrote it.
            if version == SNAPSHOT_VERSION:
                erased = write_snapshot(without(read_snapshot(version, snapshot), user_id))
            else:
                erased = snapshot.replace(f'"user_id":{user_id},', '"user_id":null,')
            connection.execute("UPDATE games SET snapshot = ? WHERE id = ?", (erased, game_id))
        if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'nights'").fetchone():
            for night_id, snapshot in connection.execute(NIGHTS_NAMING, (str(user_id),)).fetchall():
                connection.execute(SAVE_NIGHT, (snapshot_without(snapshot, user_id), night_id))
        for (table,) in connection.execute(_TABLES_WITH_PEOPLE).fetchall():
            connection.execute(f'DELETE FROM "{table}" WHERE user_id = ?', (user_id,))
