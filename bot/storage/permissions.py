"""Who may write the database's files, in words for the host."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

COMPANIONS = ("-wal", "-shm", "-journal")  # what SQLite keeps beside a database


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def find_obstacle(path: Path) -> str | None:
    """Why this user cannot write the database, with the remedy. SQLite would open it read-only instead."""
    folder = next(parent for parent in path.parents if os.access(parent, os.F_OK))
    if not folder.is_dir():
        return f"{folder} is not a folder. Set PSTRO_DB to a file in a folder that this user owns."
    files = [beside(path, suffix) for suffix in ("", *COMPANIONS, ".lock")]
    needs = {folder: os.W_OK | os.X_OK} | dict.fromkeys(files, os.R_OK | os.W_OK)
    for each, mode in needs.items():
        if os.access(each, os.F_OK) and not os.access(each, mode):
            return f"{each} cannot be written: {_why(each)}"
    return None


def give_like(path: Path, model: Path) -> None:
    """So that a command run with sudo leaves no file that the bot's own user cannot open."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(path, model.stat().st_uid, model.stat().st_gid)


def _why(path: Path) -> str:
    if sys.platform == "win32":
        return "it is read-only. Clear that in its Properties, or set PSTRO_DB to another file."
    if os.statvfs(path).f_flag & os.ST_RDONLY:
        return "its disk is mounted read-only. Mount it for writing, or set PSTRO_DB to another file."
    found, user = path.stat(), _name(os.geteuid())
    owner = _name(found.st_uid)
    facts = f"it belongs to {owner} with mode {stat.S_IMODE(found.st_mode):03o}, and Pstro runs as {user}."
    if owner == user:
        return f"{facts} Allow it with `chmod u+rwX {path}`."
    if path.is_dir():
        return f"{facts} Set PSTRO_DB to a file in a folder that {user} owns."
    return f"{facts} Run Pstro as {owner}, or hand it over with `sudo chown {user} {path}`."


def _name(user_id: int) -> str:
    import pwd  # Windows has none

    try:
        return pwd.getpwuid(user_id).pw_name
    except KeyError:  # as in a container
        return str(user_id)
