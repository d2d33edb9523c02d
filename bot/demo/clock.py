"""The demo's clock."""

import asyncio
import heapq
from collections.abc import Callable
from contextvars import Context, copy_context
from dataclasses import dataclass, field

from bot.clock import Clock, Timer


@dataclass(order=True)
class _SteppedTimer:
    when: float
    callback: Callable[[], object] | None = field(compare=False)
    context: Context = field(compare=False)

    def cancel(self) -> None:
        self.callback = None

    def ring(self) -> None:
        if self.callback:
            self.callback()


class SteppedClock(Clock):
    """A clock whose timers ring only when `ring_due` is called.

    SimCord holds a click back until the event loop's nearby timers have rung, which would hide every flip.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        super().__init__(now)
        self._alarms: list[_SteppedTimer] = []

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        alarm = _SteppedTimer(when, callback, copy_context())
        heapq.heappush(self._alarms, alarm)
        return alarm

    def next_alarm(self) -> float | None:
        while self._alarms and self._alarms[0].callback is None:
            heapq.heappop(self._alarms)
        return self._alarms[0].when if self._alarms else None

    def ring_due(self) -> None:
        while (when := self.next_alarm()) is not None and when <= self.now():
            alarm = heapq.heappop(self._alarms)
            asyncio.get_running_loop().call_soon(alarm.ring, context=alarm.context)
