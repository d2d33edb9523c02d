"""The copies of the database that the bot makes unasked. They hold personal data, so they expire."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.storage.permissions import COMPANIONS, beside

log = logging.getLogger(__name__)

KEEP_DAYS = 30
ABANDONED_SECONDS = 24 * 3600  # no backup takes this long
_PARTIAL = r".+\.pstro-\d+\.partial|pstro-[\d-]+\.db\.\d+\.partial"


def own_copies(path: Path) -> list[Path]:
    """Copies from before a migration, files set aside by a restore, and what a killed backup left.

    Each stands for its -wal and the like too, and may be missing if only those are left.
    """
    path = path.resolve()
    endings = r"format-\d+(\.\d+)?\.bak|set-aside-[\d-]+|(.+\.)?\d+\.partial"
    return _named(path.parent, rf"{re.escape(path.name)}\.({endings})|{_PARTIAL}")


def expire_copies(path: Path, now: float) -> None:
    """Never raises: a copy that cannot be deleted is logged, and tried again next time."""
    for copy in own_copies(path):
        try:
            if now - _made_at(copy) >= KEEP_DAYS * 24 * 3600:
                delete_copy(copy)
                log.info("database: deleted %s, which was %d days old", copy.name, KEEP_DAYS)
        except OSError as error:
            log.warning("database: delete %s by hand, since it has expired (%s)", copy, error.strerror)


def delete_abandoned(folder: Path, now: float) -> None:
    """What killed backups left in a folder that the running bot knows nothing of."""
    for partial in _named(folder, _PARTIAL):
        with suppress(OSError):
            if now - _made_at(partial) >= ABANDONED_SECONDS:
                delete_copy(partial)


def delete_copy(copy: Path) -> None:
    for suffix in (*COMPANIONS, ""):
        beside(copy, suffix).unlink(missing_ok=True)


@contextmanager
def keeping_age(copy: Path) -> Iterator[None]:
    """Around a change to a copy, which must not put off its expiry."""
    before = copy.stat()
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            os.utime(copy, ns=(before.st_atime_ns, before.st_mtime_ns))


def _named(folder: Path, pattern: str) -> list[Path]:
    try:
        names = {re.sub(f"({'|'.join(COMPANIONS)})$", "", file.name) for file in folder.iterdir()}
    except OSError:
        return []
    return [folder / name for name in sorted(names) if re.fullmatch(pattern, name)]


def _made_at(copy: Path) -> float:
    files = (beside(copy, suffix) for suffix in ("", *COMPANIONS))
    return min((file.stat().st_mtime for file in files if file.exists()), default=0)
