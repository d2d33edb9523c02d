"""`pstro backup` and `pstro restore`: write a checked copy of the database, or put one in its place."""

import time
from datetime import datetime
from pathlib import Path

from bot.host.problems import Problem
from bot.storage.copies import KEEP_DAYS, delete_old_partials
from bot.storage.files import UnusableDatabase, back_up, check_wal, is_backup, read_version
from bot.storage.permissions import LOCK, beside, files_of
from bot.storage.restoring import restore


def require_database(database: Path) -> None:
    check_wal(database.resolve())
    if not read_version(database):
        raise Problem(f"There is no database at {database}. Run this in the bot's folder, or set PSTRO_DB.")


def write_backup(database: Path, target: Path) -> int:
    require_database(database)
    if target.is_dir():
        target /= f"pstro-{datetime.now():%Y-%m-%d-%H%M%S}.db"
    live = database.resolve()
    if target.resolve() in (*files_of(live), beside(live, LOCK)):
        raise Problem(f"{target} is part of the database itself. Name another file for the backup.")
    if target.exists() and not _may_overwrite(target):
        raise Problem(
            f"{target} exists and is not an earlier backup, so it is left alone. Name another file."
        )
    delete_old_partials(target.parent, time.time())
    back_up(database, target)
    print(f"Backed up {database} to {target}")
    return 0


def _may_overwrite(path: Path) -> bool:
    if beside(path, "-wal").exists():  # a bot runs on it, or stopped without tidying up
        return False
    try:
        return not read_version(path) or is_backup(path)  # an empty file holds nothing to lose
    except UnusableDatabase:
        return False


def restore_backup(database: Path, backup: Path) -> int:
    if not backup.is_file():
        raise Problem(f"There is no backup at {backup}. Name a file that `pstro backup` wrote.")
    if database.exists() and backup.samefile(database):
        raise Problem(f"{backup} is the database itself. Name a file that `pstro backup` wrote.")
    written = datetime.fromtimestamp(backup.stat().st_mtime)
    restored = restore(database, backup.resolve())
    print(f"Restored {database} from {backup}, dated {written:%Y-%m-%d %H:%M}, format {restored.version}.")
    print(f"Games in it: {restored.open_games} in progress, {restored.finished_games} finished.")
    if restored.set_aside:
        print(f"The old database is kept as {restored.set_aside.name}, for {KEEP_DAYS} days at most.")
    print("Whoever used /pstro forget after that date is stored again. You can start the bot now.")
    return 0
