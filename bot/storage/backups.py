"""Backs the database up once a day, while the bot runs."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from math import inf
from pathlib import Path
from typing import TypeVar

from bot.clock import Alarm, Clock, Tasks
from bot.storage.copies import daily_copies, daily_partials, made_at
from bot.storage.daily_backups import clear_unclean, newest_first, newest_good, prune, tidy_copies, write_copy
from bot.storage.database import Database
from bot.storage.erasure import Eraser
from bot.storage.files import Damaged, UnusableDatabase

log = logging.getLogger(__name__)

T = TypeVar("T")

BACK_UP_EVERY_SECONDS = 24 * 3600
LOOK_EVERY_SECONDS = 3600  # to try again after a failure, and to notice that the time of day has jumped
STOP_SECONDS = 1  # for a copy to give up and remove its file, which the next start would otherwise do


class Backups:
    """Writes a backup when the newest is a day old, and keeps `keep` of them. With 0, old ones just expire.

    It works under the eraser's `copies_lock`, so an erasure finds each backup either whole or not begun.
    If the last run left an erasure unfinished, it replaces all of the backups with a fresh one.
    """

    def __init__(
        self, database: Database, path: Path, keep: int, clock: Clock, tasks: Tasks, eraser: Eraser
    ) -> None:
        self._guard, self._path, self._keep = database.guard, path.resolve(), keep
        self._clock, self._tasks = clock, tasks
        self._copies_lock, self._marker = eraser.copies_lock, eraser.marker
        self._alarm = Alarm(clock, self.look)
        self._due = inf  # by `Clock.now`, so that setting the time of day back does not put it off
        self._task: asyncio.Task[object] | None = None
        self._stopping = False

    def look(self) -> None:
        """Check in the background whether a backup is due or has expired, now and then every hour."""
        wanted = self._keep or self._marker.left_over
        if not self._stopped() and (wanted or daily_copies(self._path) or daily_partials(self._path)):
            self._task = self._tasks.spawn(self._look())

    def stop(self) -> None:
        """Give up the copy that is being written, and make no more."""
        self._stopping = True
        self._alarm.set(inf)
        if self._task and not self._task.done():
            asyncio.get_running_loop().call_later(STOP_SECONDS, self._task.cancel)

    def _stopped(self) -> bool:
        return self._stopping or self._tasks.stopped

    async def _look(self) -> None:
        async with self._copies_lock:
            now = self._clock.now()
            try:
                fresh = await _in_daemon_thread(partial(self._do_what_is_due, now, self._clock.time_of_day()))
                if self._marker.left_over and (fresh or not self._keep):
                    await _in_daemon_thread(partial(clear_unclean, self._path, fresh))
                    self._marker.end_left_over()
            finally:
                if not self._stopped():
                    self._alarm.set(min(now + LOOK_EVERY_SECONDS, self._due if self._due > now else inf))

    def _do_what_is_due(self, now: float, time_of_day: float) -> Path | None:
        """Expire, write and prune the backups as needed. Return the new one, if one was written."""
        tidy_copies(self._path, time_of_day + LOOK_EVERY_SECONDS)  # the next look would be too late
        if not self._keep:
            return None
        age = time_of_day - self._last_made(time_of_day)
        self._due = min(self._due, now + BACK_UP_EVERY_SECONDS - age)
        fresh = self._write(time_of_day) if self._due <= now or self._marker.left_over else None
        if fresh:
            self._due = now + BACK_UP_EVERY_SECONDS
        prune(self._path, self._keep, time_of_day, fresh)
        return fresh

    def _last_made(self, time_of_day: float) -> float:
        """Give the time of the newest backup. At a start it must be a good one, which takes reading it."""
        if self._due == inf:
            good = newest_good(self._path, time_of_day)
            made = made_at(good) if good else -inf
        else:
            made, _ = next(iter(newest_first(self._path, time_of_day)), (-inf, None))
        return made if made <= time_of_day else -inf

    def _write(self, time_of_day: float) -> Path | None:
        try:
            self._guard.require_sound()
            copy = write_copy(self._path, time_of_day, self._stopped)
        except Damaged as damage:
            log.warning("backup: none was made, since the copy was damaged (%s)", damage.damage)
            self._guard.check_now()  # which stops the bot, unless only the backups' disk is at fault
        except (UnusableDatabase, OSError) as failure:
            if not self._stopped():
                log.warning("backup: none was made, and the next try is in an hour. %s", failure)
        else:
            log.info("backup: wrote %s", copy)
            return copy
        return None


async def _in_daemon_thread(work: Callable[[], T]) -> T:
    """Run work in a thread that an exit does not wait for, as it would with `asyncio.to_thread`.

    SQLite cannot be interrupted in every part of a check, nor can a write to a disk that hangs.
    """
    done: Future[T] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(done)
