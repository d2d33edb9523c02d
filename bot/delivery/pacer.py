"""Keeps ordinary requests under Discord's global limit, which the library only reacts to."""

import asyncio
from collections import deque
from enum import IntEnum

from bot.clock import Clock

REQUESTS_A_SECOND = 45  # of 50: requests bunch up on their way


class Priority(IntEnum):
    REMOVE_CARD = 0
    TABLE = 1
    DM_BOARD = 2


class Pacer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._sent: deque[float] = deque(maxlen=REQUESTS_A_SECOND)
        self._queues: list[deque[asyncio.Future[None]]] = [deque() for _ in Priority]
        self._timer_set = False

    async def turn(self, priority: Priority) -> None:
        waiter = asyncio.get_running_loop().create_future()
        self._queues[priority].append(waiter)
        self._admit()
        await waiter

    def _admit(self) -> None:
        now = self._clock.now()
        for queue in self._queues:
            while queue:
                # The lower bound keeps a clock that is set back from stopping every request.
                if len(self._sent) == self._sent.maxlen and -1 < now - self._sent[0] < 1:
                    if not self._timer_set:
                        self._timer_set = True
                        self._clock.call_at(self._sent[0] + 1.001, self._ring)
                    return
                waiter = queue.popleft()
                if not waiter.done():
                    self._sent.append(now)
                    waiter.set_result(None)

    def _ring(self) -> None:
        self._timer_set = False
        self._admit()
