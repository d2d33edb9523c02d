"""Puts a backup in the database's place."""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from bot.storage.copies import delete_copy
from bot.storage.files import Damaged, UnusableDatabase, back_up, check_wal, locked, read_version, reading
from bot.storage.permissions import LOCK, beside, copy_owner, files_of


@dataclass(frozen=True)
class Restored:
    version: int
    open_games: int
    finished_games: int
    set_aside: Path | None


def restore(path: Path, backup: Path) -> Restored:
    """Replace the database with a checked copy of a backup. `UnusableDatabase` means that nothing moved."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = beside(path, f".{os.getpid()}.partial")
    try:
        check_wal(backup)
        if not (version := read_version(backup)):
            raise Damaged(backup, "it is empty")
        back_up(backup, staged)  # before the lock, whose file marks the database as used
        with locked(path):
            _keep_used_ids(path, staged)
            with reading(staged) as connection:
                games = dict(connection.execute("SELECT status, count(*) FROM games GROUP BY status"))
            for file in (staged, beside(path, LOCK)):
                copy_owner(file, path if path.exists() else path.parent)
            set_aside = _set_aside(path)
            staged.replace(path)
    except Damaged as found:
        raise UnusableDatabase(
            f"{backup} is not a sound backup ({found.damage}), so nothing was changed. Name another one."
        ) from found
    finally:
        delete_copy(staged)
    return Restored(version, games.get("open", 0), games.get("finished", 0), set_aside)


def _keep_used_ids(old: Path, staged: Path) -> None:
    """Carry over the last ids of games and nights, so that no button in Discord reaches a new game."""
    with suppress(UnusableDatabase):  # the old file may be missing, or past reading
        check_wal(old)
        with reading(old) as source, closing(sqlite3.connect(staged)) as copy, copy:
            for used in source.execute("SELECT name, seq FROM sqlite_sequence"):
                copy.execute("DELETE FROM sqlite_sequence WHERE name = ? AND seq < ?", used)
                copy.execute(
                    "INSERT INTO sqlite_sequence SELECT ?1, ?2"
                    " WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = ?1)",
                    used,
                )


def _set_aside(path: Path) -> Path | None:
    """Rename the database and its companions so that SQLite can still open them. Return the new name."""
    names = (beside(path, f".set-aside-{datetime.now():%Y-%m-%d}-{number}") for number in count(1))
    aside = next(name for name in names if not any(file.exists() for file in files_of(name)))
    present = [(old, new) for old, new in zip(files_of(path), files_of(aside), strict=True) if old.exists()]
    for old, new in present:
        old.rename(new)
        with suppress(PermissionError):
            os.utime(new)  # its 30 days start now
    return aside if present else None
