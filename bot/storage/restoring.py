"""Putting a backup in the database's place."""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from bot.storage.copies import delete_copy
from bot.storage.files import (
    Damaged,
    UnusableDatabase,
    back_up,
    check_pairing,
    locked,
    read_version,
    reading,
)
from bot.storage.guard import STAMP
from bot.storage.permissions import COMPANIONS, beside, give_like


@dataclass(frozen=True)
class Restored:
    version: int
    open_games: int
    finished_games: int
    set_aside: Path | None


def restore(path: Path, backup: Path) -> Restored:
    """Raises `UnusableDatabase`. Nothing is moved until a checked copy of the backup is ready."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = beside(path, f".{os.getpid()}.partial")
    with locked(path):
        try:
            version = _stage(backup, staged)
            _keep_numbers(path, staged)
            with reading(staged) as connection:
                games = dict(connection.execute("SELECT status, count(*) FROM games GROUP BY status"))
            for file in (staged, beside(path, ".lock")):
                give_like(file, path if path.exists() else path.parent)
            set_aside = _set_aside(path)
            staged.replace(path)
        finally:
            delete_copy(staged)
    return Restored(version, games.get("open", 0), games.get("finished", 0), set_aside)


def _stage(backup: Path, staged: Path) -> int:
    try:
        check_pairing(backup)
        version = read_version(backup)
        if not version:
            raise Damaged(backup, "it is empty")
        back_up(backup, staged)
    except Damaged as found:
        raise UnusableDatabase(
            f"{backup} is not a sound backup ({found.damage}), so nothing was changed. Name another one."
        ) from found
    return version


def _keep_numbers(old: Path, staged: Path) -> None:
    """Buttons of games and nights since the backup are still in Discord, and must not reach new ones."""
    with suppress(UnusableDatabase):  # the old file may be missing, or past reading
        check_pairing(old)
        with reading(old) as source, closing(sqlite3.connect(staged)) as copy, copy:
            for used in source.execute("SELECT name, seq FROM sqlite_sequence"):
                copy.execute("DELETE FROM sqlite_sequence WHERE name = ? AND seq < ?", used)
                copy.execute(
                    "INSERT INTO sqlite_sequence SELECT ?1, ?2"
                    " WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = ?1)",
                    used,
                )


def _set_aside(path: Path) -> Path | None:
    """Under names that SQLite can still open together."""
    beside(path, STAMP).unlink(missing_ok=True)
    present = [suffix for suffix in ("", *COMPANIONS) if beside(path, suffix).exists()]
    names = (beside(path, f".set-aside-{datetime.now():%Y-%m-%d}-{number}") for number in count(1))
    aside = next(name for name in names if not any(beside(name, s).exists() for s in ("", *COMPANIONS)))
    for suffix in present:
        moved = beside(path, suffix).rename(beside(aside, suffix))
        with suppress(PermissionError):
            os.utime(moved)  # its 30 days start now
    return aside if present else None
