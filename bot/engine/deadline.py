"""Something that happens at a set time, and the alarm that rings for it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.clock import Clock, Tasks, Timer
from bot.engine.report import Report

AT_ONCE = 0.0
LEAST_SECONDS_TO_CLICK = 15  # after a failure or a late step, before anything is taken from anyone

_D = TypeVar("_D")
Edit = Callable[[_D], Awaitable[None] | None]


@dataclass(slots=True)
class Deadline(Generic[_D]):
    """An edit that is to be made at a time."""

    at: float
    edit: Edit[_D]
    needs_discord: bool = False  # it would be unfair in an outage that nobody has noticed yet

    def checked(self, report: Report, test_discord: Edit[_D]) -> "Deadline[_D] | None":
        """Hold back a deadline that needs Discord, until Discord has accepted a write at that time."""
        if not self.needs_discord or report.refused:
            return self
        if not report.shown:
            return None  # a write is on its way, and its report sets the alarm again
        return self if report.written_at >= self.at - 1 else Deadline(self.at, test_discord)


def afresh(deadline: float, playable_since: float, seconds: float) -> float:
    """Give back time lost to a failure: people get `seconds` from when they could play again."""
    return max(deadline, playable_since + seconds)


class Alarm:
    """One timer for whatever is due next. `ring` never runs twice at once, and may find nothing due."""

    def __init__(
        self,
        clock: Clock,
        tasks: Tasks,
        next_time: Callable[[], float | None],
        ring: Callable[[], Awaitable[None]],
    ) -> None:
        self._clock, self._tasks, self._next_time, self._ring = clock, tasks, next_time, ring
        self._timer: Timer | None = None
        self._set_for: float | None = None
        self._ringing = False
        self._not_before = 0.0

    def set(self) -> None:
        """Ask for the next time again, and move the timer to it."""
        if self._ringing:
            return
        when = self._next_time()
        when = None if when is None else max(when, self._not_before)
        if when != self._set_for:
            if self._timer:
                self._timer.cancel()
            self._timer, self._set_for = None, when
            if when is not None and when <= self._clock.now():
                self._start_ringing()
            elif when is not None:
                self._timer = self._clock.call_at(when, self._start_ringing)

    def snooze(self, seconds: float) -> None:
        self._not_before = self._clock.now() + seconds

    def _start_ringing(self) -> None:
        self._timer = self._set_for = None
        self._ringing = True
        self._tasks.spawn(self._ring_and_set())

    async def _ring_and_set(self) -> None:
        await self._ring()
        self._ringing = False
        self.set()
