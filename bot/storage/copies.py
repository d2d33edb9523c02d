"""Finds and expires the copies of the database that the bot makes by itself. They hold personal data."""

import logging
import re
from contextlib import suppress
from pathlib import Path

from bot.storage.permissions import COMPANIONS, files_of

log = logging.getLogger(__name__)

KEEP_DAYS = 30
KEEP_PARTIAL_SECONDS = 24 * 3600  # no backup takes this long
_PARTIAL = r".+\.pstro-\d+\.partial|pstro-[\d-]+\.db\.\d+\.partial"


def own_copies(path: Path) -> list[Path]:
    """List the copies from before a migration, those set aside by a restore, and unfinished backups.

    A copy is listed even if only its -wal or another companion is left.
    """
    path = path.resolve()
    endings = r"format-\d+(\.\d+)?\.bak|set-aside-[\d-]+|(.+\.)?\d+\.partial"
    return _find(path.parent, rf"{re.escape(path.name)}\.({endings})|{_PARTIAL}")


def expire_copies(path: Path, now: float) -> None:
    """Delete the copies that are `KEEP_DAYS` old. A failure is only logged, so the next call tries again."""
    for copy in own_copies(path):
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
    """Return the time from which a copy's age is counted: that of its oldest file."""
    return min((file.stat().st_mtime for file in files_of(copy) if file.exists()), default=0)
