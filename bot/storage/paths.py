"""Names the files that make up a database, and explains to the host why one cannot be used."""

import errno
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

COMPANIONS = ("-wal", "-shm", "-journal")  # endings of the files that SQLite keeps beside a database
LOCK = ".lock"

_KINDS = {stat.S_IFDIR: "a folder", stat.S_IFIFO: "a pipe", stat.S_IFSOCK: "a socket"}


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def files_of(path: Path) -> list[Path]:
    """List the database and its companions, whether or not they exist."""
    return [beside(path, suffix) for suffix in ("", *COMPANIONS)]


def why_not_files(path: Path) -> str | None:
    """Say which of a database's files is something else, such as a pipe, which opening would hang on.

    A file that does not exist is no fault. Call it before `Path.resolve`, which raises on a loop of links.
    """
    remedy = "so move it away or name another path."
    for each in (*reversed(path.parents), path):
        if fault := broken_link(each):
            return f"{each} is {fault}, {remedy}"
    real = path.resolve()
    for each in (path, *(beside(real, suffix) for suffix in (*COMPANIONS, LOCK) if real.name)):
        if fault := broken_link(each) or _other_kind(each):
            return f"{each} is {fault}, not an ordinary file, {remedy}"
    return None


def broken_link(path: Path) -> str | None:
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            return "a loop of links"
        if error.errno == errno.ENOENT and path.is_symlink():  # as when its disk is not mounted
            return f"a link to the missing {path.readlink()}"
    return None


def _other_kind(path: Path) -> str | None:
    try:
        kind = stat.S_IFMT(path.stat().st_mode)
    except OSError:  # it is missing, or `why_unwritable` explains it better
        return None
    return None if kind == stat.S_IFREG else _KINDS.get(kind, "a device")


def why_unwritable(path: Path) -> str | None:
    """Say why this user cannot write the database, and the remedy. SQLite would just open it read-only."""
    folder = next(parent for parent in path.parents if os.access(parent, os.F_OK))
    if not folder.is_dir():
        return f"{folder} is not a folder. Set PSTRO_DB to a file in a folder that this user owns."
    files = [*files_of(path), beside(path, LOCK)]
    needs = {folder: os.W_OK | os.X_OK} | dict.fromkeys(files, os.R_OK | os.W_OK)
    for each, mode in needs.items():
        if os.access(each, os.F_OK) and not os.access(each, mode):
            return f"{each} cannot be written: {_explain(each)}"
    return None


def copy_owner(path: Path, model: Path) -> None:
    """Give a file the model's owner, so that the bot can open what a command run with sudo has made."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(path, model.stat().st_uid, model.stat().st_gid)


def _explain(path: Path) -> str:
    if sys.platform == "win32":
        return "it is read-only. Clear that in its Properties, or set PSTRO_DB to another file."
    if os.statvfs(path).f_flag & os.ST_RDONLY:
        return "its disk is mounted read-only. Mount it for writing, or set PSTRO_DB to another file."
    found, user = path.stat(), _user_name(os.geteuid())
    owner = _user_name(found.st_uid)
    facts = f"it belongs to {owner} with mode {stat.S_IMODE(found.st_mode):03o}, and Pstro runs as {user}."
    if owner == user:
        return f"{facts} Allow it with `chmod u+rwX {path}`."
    if path.is_dir():
        return f"{facts} Set PSTRO_DB to a file in a folder that {user} owns."
    return f"{facts} Run Pstro as {owner}, or hand it over with `sudo chown {user} {path}`."


def _user_name(uid: int) -> str:
    import pwd  # Windows has none

    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:  # as in a container
        return str(uid)
