"""`pstro backup` and `pstro restore`: write a checked copy of the database, or put one in its place."""

import os
import time
from datetime import datetime
from pathlib import Path

from bot.host.problems import Problem
from bot.storage.copies import KEEP_DAYS, backups_folder, delete_old_partials, made_at
from bot.storage.daily_backups import how_to_restore, in_utc, newest_good
from bot.storage.files import UnusableDatabase, back_up, check_wal, is_backup, read_version, require_files
from bot.storage.paths import LOCK, beside, files_of
from bot.storage.restoring import Restored, restore


def require_database(database: Path) -> None:
    check_wal(database.resolve())
    if not read_version(database):
        raise Problem(f"There is no database at {database}. Run this in the bot's folder, or set PSTRO_DB.")


def write_backup(database: Path, typed: str | Path) -> int:
    """Write a backup to a file, or to a dated file in a folder. A folder that is missing is made."""
    target, live = Path(typed), database.resolve()
    _require_file_or_folder(target)
    require_database(database)
    # A Path drops the slash that says that a folder is meant.
    typed_as_folder = os.path.split(typed)[1] in ("", ".", "..")
    # A file in the place of the daily backups' folder would stop them.
    if typed_as_folder or target.is_dir() or target.resolve() == backups_folder(live):
        target /= f"pstro-{datetime.now():%Y-%m-%d-%H%M%S}.db"
    for part in (target, *target.parents):
        if part.resolve() in (*files_of(live), beside(live, LOCK)):
            raise Problem(f"{part} is part of the database itself. Name another file for the backup.")
    _make_folder(target.parent)
    if target.exists() and not _may_overwrite(target):
        raise Problem(
            f"{target} exists and is not an earlier backup, so it is left alone. Name another file."
        )
    delete_old_partials(target.parent, time.time())
    back_up(database, target)
    print(f"Backed up {database} to {target}")
    return 0


def _require_file_or_folder(path: Path) -> None:
    if not path.is_dir():
        require_files(path)


def _make_folder(folder: Path) -> None:
    for part in (folder, *folder.parents):
        if part.exists() and not part.is_dir():
            raise Problem(f"{part} is a file, not a folder. Move it away, or name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Problem(f"Cannot make the folder {folder}: {error.strerror}. Name another one.") from error


def _may_overwrite(path: Path) -> bool:
    if beside(path, "-wal").exists():  # a bot runs on it, or stopped without tidying up
        return False
    try:
        return not read_version(path) or is_backup(path)  # an empty file holds nothing to lose
    except UnusableDatabase:
        return False


def restore_backup(database: Path, backup: Path) -> int:
    _require_file_or_folder(backup)
    if not backup.is_file():
        raise Problem(f"There is no backup at {backup}. {_which_backup(database)}")
    if database.exists() and backup.samefile(database):
        raise Problem(f"{backup} is the database itself. {_which_backup(database)}")
    written = in_utc(made_at(backup))
    restored = restore(database, backup.resolve())
    if restored.repeated:
        print(f"{database} already holds what {backup} restores, so nothing was changed.")
    else:
        print(f"Restored {database} from {backup}, dated {written}, format {restored.version}.")
    _print_outcome(restored)
    return 0


def _which_backup(database: Path) -> str:
    copy = newest_good(database, time.time())
    return how_to_restore(copy) if copy else "Name a file that `pstro backup` wrote."


def _print_outcome(restored: Restored) -> None:
    held = restored.contents
    print(
        f"Games: {held.open_games} in progress, {held.finished_games} finished, {held.closed_games} closed."
    )
    print(f"Nights: {held.open_nights} in progress, {held.closed_nights} closed.")
    if held.closed_games or held.closed_nights:
        print("The closed ones cannot go on. The next start tells their players, and removes their cards.")
    if restored.set_aside:
        print(f"The old database is kept as {restored.set_aside.name}, for {KEEP_DAYS} days at most.")
    if not (restored.repeated or restored.undone):
        print("Results since the backup are lost.")
    # A name cannot tell: a daily backup may have been downloaded before an erasure, and uploaded after it.
    print("Whoever used /pstro forget since the backup is stored again, unless the bot erased them from it.")
    if not (restored.all_known or restored.repeated):
        print(
            "If games were played since then, no database here has a full record of them: their cards and "
            "tables may stay in Discord, and their daily deals may be tried again."
        )
    print("You can start the bot now.")
