"""Finds and expires the copies of the database that the bot makes by itself. They hold personal data."""

import logging
import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.storage.paths import COMPANIONS, files_of

log = logging.getLogger(__name__)

KEEP_DAYS = 30
KEEP_PARTIAL_SECONDS = 24 * 3600  # no backup takes this long
_PARTIAL = r".+\.pstro-\d+\.partial|pstro-[\d-]+\.db\.\d+\.partial"
_DAILY = r"\.daily-(\d{4}-\d\d-\d\dT\d{6}Z)\.bak"


def own_copies(path: Path) -> list[Path]:
    """List every copy that the bot has made by itself, finished or not."""
    return [*_copies_beside(path), *daily_copies(path), *daily_partials(path)]


def backups_folder(path: Path) -> Path:
    return path.resolve().parent / "backups"


def backups_are_hidden(path: Path) -> bool:
    """Say whether the daily backups' folder is there but cannot be listed, as when its disk is away."""
    folder = backups_folder(path)
    try:
        os.scandir(folder).close()
    except NotADirectoryError:  # a file holds no backups
        return False
    except OSError:
        return os.path.lexists(folder)
    return False


def daily_name(path: Path, now: float) -> Path:
    """Name a daily backup after its database, so that it is told from a host's files and another bot's."""
    stamp = f"{datetime.fromtimestamp(now, UTC):%Y-%m-%dT%H%M%SZ}"
    return backups_folder(path) / f"{path.resolve().name}.daily-{stamp}.bak"


def is_daily(copy: Path) -> bool:
    return _time_in_name(copy) is not None


def daily_copies(path: Path) -> list[Path]:
    return [copy for copy in _find_daily(path, "") if is_daily(copy)]


def daily_partials(path: Path) -> list[Path]:
    return _find_daily(path, r"\.pstro-\d+\.partial")


def _find_daily(path: Path, ending: str) -> list[Path]:
    found = _find(backups_folder(path), re.escape(path.resolve().name) + _DAILY + ending)
    # The bot makes no links or folders. These two calls, unlike Path's, never raise.
    return [each for each in found if not (os.path.islink(each) or os.path.isdir(each))]  # noqa: PTH112, PTH114


def _copies_beside(path: Path) -> list[Path]:
    """List the copies from before a migration, those set aside by a restore, and unfinished backups.

    A copy is listed even if only its -wal or another companion is left.
    """
    path = path.resolve()
    endings = r"format-\d+(\.\d+)?\.bak|set-aside-[\d-]+|(.+\.)?\d+\.partial"
    return _find(path.parent, rf"{re.escape(path.name)}\.({endings})|{_PARTIAL}")


def expire_copies(path: Path, now: float) -> None:
    """Delete the old copies beside the database. The daily ones go by the bot's `Clock`, in `Backups`."""
    delete_expired(_copies_beside(path), now)


def delete_expired(copies: list[Path], now: float) -> None:
    """Delete the copies that are `KEEP_DAYS` old. A failure is only logged, so the next call tries again."""
    for copy in copies:
        try:
            if now - made_at(copy) >= KEEP_DAYS * 24 * 3600:
                delete_copy(copy)
                log.info("database: deleted %s, which was %d days old", copy.name, KEEP_DAYS)
        except OSError as error:
            log.warning("database: delete %s by hand, since it has expired (%s)", copy, error.strerror)


def delete_old_partials(folder: Path, now: float) -> None:
    """Delete what killed backups left in this folder, which `expire_copies` may never look in."""
    for partial in _find(folder, _PARTIAL):
        with suppress(OSError):
            if now - made_at(partial) >= KEEP_PARTIAL_SECONDS:
                delete_copy(partial)


def delete_copy(copy: Path) -> None:
    for file in reversed(files_of(copy)):
        file.unlink(missing_ok=True)


def _find(folder: Path, pattern: str) -> list[Path]:
    try:
        names = {re.sub(f"({'|'.join(COMPANIONS)})$", "", file.name) for file in folder.iterdir()}
    except OSError:
        return []
    return [folder / name for name in sorted(names) if re.fullmatch(pattern, name)]


def made_at(copy: Path) -> float:
    """Return the time from which a copy's age is counted: that of its oldest file, or in its name."""
    times = [] if (named := _time_in_name(copy)) is None else [named]  # copying a folder renews its dates
    for file in files_of(copy):
        with suppress(FileNotFoundError):
            times.append(file.stat().st_mtime)
    return min(times, default=0)


def _time_in_name(copy: Path) -> float | None:
    with suppress(ValueError):
        if found := re.search(f"{_DAILY}$", copy.name):
            return datetime.strptime(found[1], "%Y-%m-%dT%H%M%S%z").timestamp()
    return None
