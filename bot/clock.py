"""Time and background work, handed to whatever needs them so that tests can drive both."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from datetime import UTC, date, datetime
from typing import Any, Protocol

log = logging.getLogger(__name__)


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """Durations go by `now`, which nobody can set. Only dates and what people read go by `time_of_day`."""

    def __init__(self, now: Callable[[], float], time_of_day: Callable[[], float] | None = None) -> None:
        self.now, self.time_of_day = now, time_of_day or now

    @classmethod
    def steady(cls, time_of_day: Callable[[], float]) -> "Clock":
        """It starts at the time of day, so that stored deadlines still mean something after a restart."""
        start = time_of_day() - time.monotonic()
        return cls(lambda: start + time.monotonic(), time_of_day)

    def skew(self) -> int:
        return round(self.time_of_day() - self.now())

    def today(self) -> date:
        return datetime.fromtimestamp(self.time_of_day(), UTC).date()

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(max(0.0, when - self.now()), callback)


class Tasks:
    """The work in hand, which a shutdown waits for."""

    def __init__(self) -> None:
        self.running: set[asyncio.Task[Any]] = set()
        self.stopped = False

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work)
        self.track(task)
        return task

    def track(self, task: asyncio.Task[Any]) -> None:
        self.running.add(task)
        task.add_done_callback(self._finished)

    async def finish(self, seconds: float) -> None:
        """Wait this long at most for all work, also for what it starts."""
        loop = asyncio.get_running_loop()
        give_up = loop.time() + seconds
        await asyncio.sleep(0)
        while self.running and loop.time() < give_up:
            await asyncio.wait(self.running, timeout=give_up - loop.time())
            await asyncio.sleep(0)

    async def cancel(self) -> None:
        self.stopped = True
        for task in self.running:
            task.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self.running.discard(task)
        if not task.cancelled() and task.exception():
            log.error("background work failed", exc_info=task.exception())
