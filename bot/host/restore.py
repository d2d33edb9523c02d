"""`pstro restore PATH`: put a backup in the database's place."""

from datetime import datetime
from pathlib import Path

from bot.host.problems import Problem
from bot.storage.copies import KEEP_DAYS
from bot.storage.restoring import restore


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
