"""Writes, prunes and chooses among the daily backups. All of it blocks."""

import logging
import os
import shlex
import shutil
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from subprocess import list2cmdline

from bot.storage.copies import (
    KEEP_DAYS,
    backups_are_hidden,
    backups_folder,
    daily_copies,
    daily_name,
    daily_partials,
    delete_copy,
    delete_expired,
    is_daily,
    made_at,
    own_copies,
)
from bot.storage.files import (
    Damaged,
    UnusableDatabase,
    back_up,
    check_every_page,
    check_wal,
    read_version,
    reading,
)
from bot.storage.paths import beside, broken_link, files_of

log = logging.getLogger(__name__)

MB = 1_000_000
ROOM_FOR_GAMES = 50 * MB  # the free space that a backup leaves


def newest_first(path: Path, now: float) -> list[tuple[float, Path]]:
    """List the daily backups that are not empty, with their times.

    Those from the future come last: the clock was set back.
    """
    dated = []
    for copy in daily_copies(path):
        with suppress(OSError):
            if copy.stat().st_size:
                dated.append((made_at(copy), copy))
    return sorted(dated, key=lambda each: (each[0] <= now, each), reverse=True)


def newest_good(path: Path, now: float) -> Path | None:
    """Find the newest daily backup that a restore would accept, by reading every page."""
    for _, copy in newest_first(path, now):
        with suppress(UnusableDatabase, OSError):
            check_wal(copy)
            if read_version(copy):
                check_every_page(copy)
                return copy
    return None


def explain_damage(damage: Damaged, path: Path, now: float) -> str:
    """Word the damage. If it is in the database at `path`, add the command that restores it."""
    copy = newest_good(path, now) if damage.path.resolve() == path.resolve() else None
    return f"{damage.finding} {how_to_restore(copy)}" if copy else str(damage)


def warn_of_fresh_start(path: Path, now: float) -> None:
    """Log that a new database is about to replace the backups of an earlier one, if there are any."""
    if copy := newest_good(path, now):
        log.warning(
            "database: it starts empty, and its backups will replace the earlier ones. Is that a mistake? %s",
            how_to_restore(copy),
        )


def how_to_restore(copy: Path) -> str:
    join = list2cmdline if sys.platform == "win32" else shlex.join
    return (
        f"The newest good backup is from {in_utc(made_at(copy))}. "
        f"Stop the bot and restore it with `{join(['pstro', 'restore', str(copy)])}`."
    )


def in_utc(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M} UTC"


def why_no_copy(path: Path, now: float) -> str | None:
    """Say what keeps a daily backup from being written, and the remedy. It changes nothing."""
    return _why_no_room(path) or _why_keep_the_old(path, now)


def _why_keep_the_old(path: Path, now: float) -> str | None:
    """Say so if the backups have results and the database has none: it may have replaced a lost one."""
    with suppress(UnusableDatabase):  # the backup itself will meet that, and say so
        if not _has_results(path) and (copy := newest_good(path, now)) and _has_results(copy):
            return (
                "The database holds no finished game, but its backups do, so they are kept until one is "
                f"played, for {KEEP_DAYS} days at most. Was it lost? {how_to_restore(copy)}"
            )
    return None


def _has_results(path: Path) -> bool:
    """Say whether a game was ever finished. The daily counts outlast an erasure, but old games have none."""
    sql = "SELECT 1 FROM usage WHERE finished UNION ALL SELECT 1 FROM games WHERE status = 'finished' LIMIT 1"
    with reading(path) as connection:
        return bool(connection.execute(sql).fetchone())


def _why_no_room(path: Path) -> str | None:
    folder = backups_folder(path)
    if fault := broken_link(folder):
        return f"{folder} is {fault}. Mount its disk, or move the link away."
    if not os.path.lexists(folder):
        folder = folder.parent
    if not folder.is_dir():
        return f"{folder} is not a folder. Move it away."
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        return f"{folder} is read-only or closed to this user. Check its owner, its mode and its disk."
    needed = ROOM_FOR_GAMES
    for file in files_of(path.resolve()):
        with suppress(FileNotFoundError):
            needed += file.stat().st_size
    if (free := shutil.disk_usage(folder).free) < needed:
        return (
            f"The disk of {folder} is too full: it has {free // MB} MB free, and a backup that leaves room "
            f"for games needs {needed // MB + 1} MB. Free some space, or lower PSTRO_BACKUPS."
        )
    return None


def write_copy(path: Path, now: float, give_up: Callable[[], bool]) -> Path:
    """Write a checked backup dated `now`, and return it. Raises `UnusableDatabase` or `OSError`."""
    if reason := why_no_copy(path, now):
        raise UnusableDatabase(reason)
    copy = daily_name(path, now)
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    try:  # something else may fill the disk meanwhile
        back_up(path, copy, lambda: give_up() or shutil.disk_usage(copy.parent).free < ROOM_FOR_GAMES)
    except UnusableDatabase as failure:
        if not isinstance(failure, Damaged) and (reason := _why_no_room(path)):
            raise UnusableDatabase(reason) from failure
        raise
    with suppress(OSError):  # not every system can do these, and the copy is whole without them
        os.utime(copy, (now, now))
        _sync(copy.parent)  # or a power cut could keep the pruning and lose the new name
    return copy


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def prune(path: Path, keep: int, now: float, fresh: Path | None) -> None:
    """Delete all but the newest `keep`, and never the newest good one. `fresh` has just been checked."""
    # No more than a month's worth, since one from the future would never expire.
    if surplus := newest_first(path, now)[min(keep, KEEP_DAYS) :]:
        spared = fresh or newest_good(path, now)
        _delete([copy for _, copy in surplus if copy != spared])


def clear_unclean(path: Path, fresh: Path | None) -> None:
    """Delete or report the copies from before an erasure that was cut short.

    The daily ones are deleted if `fresh` replaces them. Nothing replaces the others, so the log names them.
    """
    why = "it may name someone whose erasure was cut short"
    for copy in own_copies(path):
        if copy == fresh:
            continue
        if fresh and is_daily(copy):
            with suppress(OSError):
                delete_copy(copy)
                log.warning("backup: deleted %s, since %s", copy.name, why)
                continue
        log.error("database: delete %s: %s", copy, why)
    if backups_are_hidden(path):
        log.error("database: delete each daily backup in %s: %s", backups_folder(path), why)


def tidy_copies(path: Path, expired_by: float) -> None:
    """Delete the backups that expire by this time, and clear up after a bot that was killed."""
    _delete(daily_partials(path))
    delete_expired(daily_copies(path), expired_by)
    for copy in daily_copies(path):
        with suppress(OSError, sqlite3.Error):
            if beside(copy, "-journal").exists():
                _roll_back(copy)


def _roll_back(copy: Path) -> None:
    """Undo the half-made write of an erasure that was killed. Until then, no restore can read the copy."""
    made = made_at(copy)
    with closing(sqlite3.connect(f"{copy.as_uri()}?mode=rw", uri=True, timeout=0)) as connection:
        connection.execute("PRAGMA user_version")
    os.utime(copy, (made, made))


def _delete(copies: list[Path]) -> None:
    for copy in copies:
        try:
            delete_copy(copy)
        except OSError as error:
            log.warning("backup: delete %s by hand, since it is no longer needed (%s)", copy, error.strerror)
