"""Time and background work, handed to whatever needs them so that tests can drive both."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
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


async def _let_callbacks_run() -> None:
    """A change reaches its messages by way of two callbacks."""
    for _ in range(2):
        await asyncio.sleep(0)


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
        await _let_callbacks_run()
        while self.running and loop.time() < give_up:
            await asyncio.wait(self.running, timeout=give_up - loop.time())
            await _let_callbacks_run()

    async def cancel(self) -> None:
        self.stopped = True
        for task in self.running:
            task.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self.running.discard(task)
        if not task.cancelled() and task.exception():
            log.error("background work failed", exc_info=task.exception())


class Alarm:
    """One timer for whatever is due next. `meet` never runs twice at once, and may find nothing due."""

    def __init__(
        self,
        clock: Clock,
        tasks: Tasks,
        next_time: Callable[[], float | None],
        meet: Callable[[], Awaitable[None]],
    ) -> None:
        self._clock, self._tasks, self._next_time, self._meet = clock, tasks, next_time, meet
        self._timer: Timer | None = None
        self._set_for: float | None = None
        self._meeting = False
        self._not_before = 0.0

    def schedule(self) -> None:
        if self._meeting:
            return
        when = self._next_time()
        when = None if when is None else max(when, self._not_before)
        if when != self._set_for:
            if self._timer:
                self._timer.cancel()
            self._timer, self._set_for = None, when
            if when is not None and when <= self._clock.now():
                self._ring()
            elif when is not None:
                self._timer = self._clock.call_at(when, self._ring)

    def has_come(self, when: float) -> bool:
        return when <= self._clock.now() + 0.002  # event loops round to the millisecond

    def wait(self, seconds: float) -> None:
        """After a failure, before the next attempt."""
        self._not_before = self._clock.now() + seconds

    def _ring(self) -> None:
        self._timer = self._set_for = None
        self._meeting = True
        self._tasks.spawn(self._meet_and_go_on())

    async def _meet_and_go_on(self) -> None:
        await self._meet()
        self._meeting = False
        self.schedule()
