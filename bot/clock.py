"""Time, background work and waiting. They are handed to whatever needs them, so that tests can drive them."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from datetime import UTC, date, datetime
from math import inf
from typing import Any, Generic, Protocol, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """Tells the time: `now` for durations, which nobody can set, and `time_of_day` for what people read."""

    def __init__(self, now: Callable[[], float], time_of_day: Callable[[], float] | None = None) -> None:
        self.now, self.time_of_day = now, time_of_day or now

    @classmethod
    def steady(cls, time_of_day: Callable[[], float]) -> "Clock":
        """Make the real clock. `now` starts at the time of day, so stored deadlines outlast a restart."""
        start = time_of_day() - time.monotonic()
        return cls(lambda: start + time.monotonic(), time_of_day)

    def skew(self) -> int:
        """Give the seconds to add to a deadline to get its time of day."""
        return round(self.time_of_day() - self.now())

    def utc_date(self) -> date:
        """Give the date in UTC, by which usage is counted. The daily deal has a calendar of its own."""
        return datetime.fromtimestamp(self.time_of_day(), UTC).date()

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(max(0.0, when - self.now()), callback)


async def _let_callbacks_run() -> None:
    """Yield to the event loop twice, since a change takes two callbacks to reach its messages."""
    for _ in range(2):
        await asyncio.sleep(0)


class Tasks:
    """The background tasks that are running, which a shutdown waits for."""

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
        """Wait this long at most for all tasks to end, including those that they start."""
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
    """A timer that can be moved. It rings once, at the time that it was last set for."""

    def __init__(self, clock: Clock, ring: Callable[[], object]) -> None:
        self._clock, self._ring = clock, ring
        self._timer: Timer | None = None
        self._set_for = inf

    @property
    def is_set(self) -> bool:
        return self._timer is not None

    def set(self, when: float) -> None:
        """Move the alarm, or with `inf` turn it off."""
        if when != self._set_for:
            if self._timer:
                self._timer.cancel()
            self._timer, self._set_for = self._clock.call_at(when, self._go_off) if when < inf else None, when

    def _go_off(self) -> None:
        self._timer, self._set_for = None, inf
        self._ring()


class Waiters(Generic[T]):
    """Tasks that wait for an answer. Each has a time limit, so no wait is endless."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.waiting: list[asyncio.Future[T]] = []

    async def wait(self, seconds: float, otherwise: T) -> T:
        """Return the next answer, or `otherwise` if none comes in time."""
        waiter: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self.waiting.append(waiter)
        timer = self._clock.call_at(self._clock.now() + seconds, lambda: _answer(waiter, otherwise))
        try:
            return await waiter
        finally:
            timer.cancel()
            self.waiting.remove(waiter)

    def answer_all(self, answer: T) -> None:
        for waiter in self.waiting:
            _answer(waiter, answer)


def _answer(waiter: asyncio.Future[T], answer: T) -> None:
    if not waiter.done():
        waiter.set_result(answer)
