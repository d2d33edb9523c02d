"""Stops the bot from writing to a database that is damaged, or is no longer the file that it opened."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.storage.copies import daily_copies
from bot.storage.files import Damaged, UnusableDatabase, check_every_page, check_wal, is_empty, read_version
from bot.storage.paths import LOCK, beside, why_not_files, why_unwritable

log = logging.getLogger(__name__)

CHECK_EVERY_SECONDS, RETRY_SECONDS = 24 * 3600, 60


def check_header(path: Path) -> int:
    """Return the format version, or raise `UnusableDatabase` if the bot must not start on this file."""
    if reason := why_not_files(path) or why_unwritable(path):
        raise UnusableDatabase(reason)
    check_wal(path)
    # A host may make an empty file before the first start. The lock's file shows that there has been one.
    if path.exists() and is_empty(path) and beside(path, LOCK).exists():
        raise Damaged(path, "it has been emptied")
    # A new database's backups would prune the good ones. To start afresh, a host moves the lock's file too.
    if not path.exists() and beside(path, LOCK).exists() and daily_copies(path):
        raise Damaged(path, f"it is missing; to start afresh, delete {path.name}{LOCK}")
    return read_version(path)


class Guard:
    """Looks for damage while the bot runs. The first that it finds goes to `on_damage`, on the event loop."""

    def __init__(self, path: Path, on_damage: Callable[[Damaged], object]) -> None:
        self._path, self._inode, self._on_damage = path, path.stat().st_ino, on_damage
        self._loop, self._wake, self._stopped = asyncio.get_running_loop(), threading.Event(), False
        self._damage: Damaged | None = None

    def require_sound(self) -> None:
        """Raise `Damaged` if damage has been found, or if the file has gone. It costs one stat."""
        if self._damage:
            raise self._damage
        try:
            moved = self._path.stat().st_ino != self._inode
        except OSError as error:
            moved = isinstance(error, FileNotFoundError)
        if moved:
            self.check_now()  # only the thread calls `on_damage`, so that it is called once
            raise Damaged(self._path, "it was moved, replaced or deleted while the bot ran")

    def check_now(self) -> None:
        self._wake.set()

    @contextmanager
    def checking_daily(self) -> Iterator["Guard"]:
        """Check every page in a background thread, once a day and after each `check_now`."""
        thread = threading.Thread(target=self._keep_checking, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            self._stopped = True
            self._wake.set()
            thread.join(1)  # SQLite cannot be interrupted in every part of a check

    def _keep_checking(self) -> None:
        pause = CHECK_EVERY_SECONDS
        while True:
            self._wake.wait(pause)
            self._wake.clear()
            if self._stopped:
                return
            try:
                self.require_sound()
                check_every_page(self._path, give_up=lambda: self._stopped)
                pause = CHECK_EVERY_SECONDS
            except Damaged as damage:
                self._damage = damage
                if not self._stopped:
                    self._loop.call_soon_threadsafe(self._on_damage, damage)
                return
            except UnusableDatabase as busy:
                log.debug("database: the check is put off: %s", busy)
                pause = RETRY_SECONDS
