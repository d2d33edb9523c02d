"""Puts a backup in the database's place."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count, zip_longest
from pathlib import Path

from bot.night.state import EarlyEnd
from bot.storage.catching_up import catch_up, close_overdue
from bot.storage.copies import delete_copy
from bot.storage.files import (
    Damaged,
    UnusableDatabase,
    back_up,
    check_every_page,
    check_wal,
    is_backup,
    locked,
    read_version,
    reading,
    writing,
)
from bot.storage.numbering import has_given_all_since
from bot.storage.paths import LOCK, beside, copy_owner, files_of
from bot.storage.unsettled import UnsettledGames, UnsettledNights
from bot.table.phases import Closing

_SET_ASIDE = ".set-aside-"


@dataclass(frozen=True)
class Contents:
    """Counts of what a restored database holds. `closed` means closed by a restore."""

    open_games: int
    finished_games: int
    closed_games: int
    open_nights: int
    closed_nights: int


@dataclass(frozen=True)
class Restored:
    version: int
    contents: Contents
    all_known: bool  # the old database knew of every game and night since the backup
    repeated: bool  # the database was already just so, and was left alone
    undone: bool  # the backup was a database that a restore had set aside
    set_aside: Path | None


def restore(path: Path, backup: Path, now: float | None = None) -> Restored:
    """Replace the database with a checked copy of a backup. `UnusableDatabase` means that nothing moved.

    `now` is the time by the bot's clock, if that is not the system's.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = beside(path, f".{os.getpid()}.partial")
    try:
        check_wal(backup)
        if not (version := read_version(backup)):
            raise Damaged(backup, "it is empty")
        undoing = backup.name.startswith(path.name + _SET_ASIDE) and not is_backup(backup)
        back_up(backup, staged)  # before the lock, whose file marks the database as used
        with locked(path):
            with _old_database(path, staged) as old:
                with reading(staged) as new:
                    all_known = old is not None and has_given_all_since(new, old)
                catch_up(staged, old, time.time() - backup.stat().st_mtime, undoing=undoing)
                with writing(staged) as new:
                    close_overdue(new, now or time.time())
                    contents, repeated = _count(new), old is not None and _are_alike(old, new)
            # A hosting panel runs its command again and again, and the copies would fill the disk.
            set_aside = None if repeated else _swap(path, staged)
    except Damaged as found:
        raise UnusableDatabase(
            f"{backup} is not a sound backup ({found.damage}), so nothing was changed. Name another one."
        ) from found
    except sqlite3.Error as error:
        raise UnusableDatabase(
            f"Cannot restore {backup} ({error}), so nothing was changed. Check the free space beside {path}."
        ) from error
    finally:
        delete_copy(staged)
    return Restored(version, contents, all_known, repeated, undoing, set_aside)


@contextmanager
def _old_database(path: Path, staged: Path) -> Iterator[sqlite3.Connection | None]:
    """Open the database that is to be replaced, if it can tell what has happened since the backup."""
    usable = False
    with suppress(UnusableDatabase, OSError):  # it may be damaged, or from a newer release
        check_wal(path)
        if read_version(path) and not is_backup(path):
            check_every_page(path)
            usable = _numbers_agree(path, staged)
    if not usable:
        yield None
        return
    # Not `reading`, which would blame this file for a failure to write the new one.
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as old:
        yield old


def _numbers_agree(path: Path, staged: Path) -> bool:
    """Say whether a number means the same game in both. It does not if each began at 1 by itself."""
    sql = "SELECT id, channel_id FROM games"
    with reading(path) as old, reading(staged) as new:
        channels = dict(old.execute(sql))
        return all(channels.get(game_id, channel) == channel for game_id, channel in new.execute(sql))


def _count(connection: sqlite3.Connection) -> Contents:
    by_status = dict(connection.execute("SELECT status, count(*) FROM games GROUP BY status"))
    games = [each.state for each in UnsettledGames(connection).found.values()]
    nights = [each.state for each in UnsettledNights(connection).found.values()]
    return Contents(
        open_games=by_status.get("open", 0),
        finished_games=by_status.get("finished", 0),
        closed_games=sum(game.closing is Closing.RESTORED for game in games),
        open_nights=sum(not night.over for night in nights),
        closed_nights=sum(night.early_end is EarlyEnd.RESTORED for night in nights),
    )


def _are_alike(old: sqlite3.Connection, new: sqlite3.Connection) -> bool:
    with suppress(sqlite3.OperationalError):  # a damaged snapshot may not be text
        return all(one == other for one, other in zip_longest(old.iterdump(), new.iterdump()))
    return False


def _swap(path: Path, staged: Path) -> Path | None:
    """Put the staged file in place, and return the name under which SQLite can still open the old one."""
    for file in (staged, beside(path, LOCK)):
        copy_owner(file, path if path.exists() else path.parent)
    names = (beside(path, f"{_SET_ASIDE}{datetime.now():%Y-%m-%d}-{number}") for number in count(1))
    aside = next(name for name in names if not any(file.exists() for file in files_of(name)))
    present = [(old, new) for old, new in zip(files_of(path), files_of(aside), strict=True) if old.exists()]
    with ExitStack() as if_it_fails:
        for old, new in present:
            old.rename(new)
            if_it_fails.callback(new.rename, old)
        staged.replace(path)
        if_it_fails.pop_all()
    for _, new in present:
        with suppress(PermissionError):
            os.utime(new)  # its 30 days start now
    return aside if present else None
