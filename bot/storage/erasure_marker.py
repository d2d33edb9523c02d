"""Remembers across a stop or a kill that the bot's own copies may name someone who asked to be forgotten."""

import logging
import os
from pathlib import Path

from bot.storage.paths import beside

log = logging.getLogger(__name__)


class ErasureMarker:
    """An empty file beside the database, which is there for as long as an erasure is unfinished."""

    def __init__(self, path: Path) -> None:
        self._file = beside(path.resolve(), ".erasing")
        self._unfinished: set[int] = set()  # user ids, which no file may hold
        self.left_over = os.path.lexists(self._file)  # by an earlier run, so nobody knows whom to erase

    def begin(self, user_id: int) -> None:
        self._unfinished.add(user_id)
        try:
            self._file.touch(mode=0o600)
        except OSError as error:  # the erasure matters more
            log.warning("database: cannot create %s (%s)", self._file, error.strerror)

    def end(self, user_id: int) -> None:
        self._unfinished.discard(user_id)
        self._remove_if_done()

    def end_left_over(self) -> None:
        self.left_over = False
        self._remove_if_done()

    def _remove_if_done(self) -> None:
        if not (self._unfinished or self.left_over):
            try:
                self._file.unlink(missing_ok=True)
            except OSError as error:
                log.warning("database: delete %s by hand (%s)", self._file, error.strerror)
