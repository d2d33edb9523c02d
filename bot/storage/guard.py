"""Keeps the bot off a damaged database, without reading all of a large one at every start.

A stamp beside the database records the file as the bot last left it, even if it was then killed. A start
reads every page unless the file is large and matches its stamp. What no stamp can show, such as a failing
disk, is looked for once a day while the bot runs.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.storage.files import (
    Damaged,
    UnusableDatabase,
    check_every_page,
    check_games_in_play,
    check_pairing,
    read_version,
)
from bot.storage.permissions import beside, find_obstacle

log = logging.getLogger(__name__)

STAMP = ".checked"
SMALL_BYTES = 16 << 20  # about 3,000 games
STAMP_SECONDS = 0.2  # a kill this soon after a checkpoint only makes the next start read everything
RECHECK_SECONDS, SETTLE_SECONDS = 24 * 3600, 60


def check_header(path: Path) -> int:
    """The format version of a database that this user may write. Raises `UnusableDatabase`."""
    if obstacle := find_obstacle(path):
        raise UnusableDatabase(obstacle)
    check_pairing(path)
    if path.exists() and not path.stat().st_size and beside(path, STAMP).exists():
        raise Damaged(path, "it has been emptied")
    return read_version(path)


class Guard:
    """For whoever holds the database's lock."""

    def __init__(self, path: Path) -> None:
        self._path, self._stamp = path, beside(path, STAMP)
        self._checked_at, self._stamped = time.time(), ""
        self._stop, self._suspected = threading.Event(), threading.Event()
        self.damage: Damaged | None = None

    def check(self) -> None:
        """Before anything is written. Raises `UnusableDatabase`."""
        if not self._path.exists():
            self._stamp.unlink(missing_ok=True)
        elif self._path.stat().st_size <= SMALL_BYTES:
            check_every_page(self._path)
        elif checked_at := self._read_stamp():
            self._checked_at = checked_at
            check_games_in_play(self._path)
        else:
            log.info("database: not as the bot left it, so checking every page")
            check_every_page(self._path)

    def suspect(self) -> None:
        """A query has met something odd: read every page now."""
        self._suspected.set()

    @contextmanager
    def watching(self, on_damage: Callable[[Damaged], object]) -> Iterator[None]:
        """Around the connections' whole life. `on_damage` is called from another thread."""
        inode = self._path.stat().st_ino
        watcher = threading.Thread(target=self._watch, args=(inode, on_damage), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            self._stop.set()
            watcher.join(1)  # SQLite cannot be interrupted in every part of a check
            if not self.damage and self._is_same_file(inode):
                self._write_stamp()

    def _watch(self, inode: int, on_damage: Callable[[Damaged], object]) -> None:
        not_before = time.monotonic() + SETTLE_SECONDS
        try:
            while not self._stop.wait(STAMP_SECONDS):
                if not self._is_same_file(inode):
                    raise Damaged(self._path, "it was moved, replaced or deleted while the bot ran")
                self._write_stamp()
                due = abs(time.time() - self._checked_at) > RECHECK_SECONDS and time.monotonic() > not_before
                if due or self._suspected.is_set():
                    not_before = time.monotonic() + SETTLE_SECONDS
                    self._recheck()
                    self._suspected.clear()
        except Damaged as damage:
            self.damage = damage
            with suppress(OSError):
                self._stamp.unlink()
            if not self._stop.is_set():
                on_damage(damage)

    def _recheck(self) -> None:
        try:
            check_every_page(self._path, give_up=self._stop.is_set)
            self._checked_at = time.time()
        except Damaged:
            raise
        except UnusableDatabase as busy:
            log.debug("database: the daily check is put off: %s", busy)

    def _is_same_file(self, inode: int) -> bool:
        try:
            return self._path.stat().st_ino == inode
        except OSError as error:
            return not isinstance(error, FileNotFoundError)

    def _describe(self) -> str:
        """Any write changes the times, and a -wal's header is its own."""
        file, wal_header = self._path.stat(), b""
        with suppress(FileNotFoundError), beside(self._path, "-wal").open("rb") as wal:
            wal_header = wal.read(32)
        return f"{file.st_ino} {file.st_size} {file.st_mtime_ns} {file.st_ctime_ns} {wal_header.hex()}"

    def _read_stamp(self) -> float | None:
        """When every page was last read, if the file is as the stamp says."""
        try:
            checked_at, described = self._stamp.read_text(encoding="ascii").split("\n")
            return float(checked_at) if described == self._describe() else None
        except (OSError, ValueError):
            return None

    def _write_stamp(self) -> None:
        with suppress(OSError):  # without a stamp, the next start is only slower
            stamp = "suspected" if self._suspected.is_set() else f"{self._checked_at}\n{self._describe()}"
            if stamp != self._stamped:
                self._stamp.write_text(stamp, encoding="ascii")
                self._stamped = stamp
