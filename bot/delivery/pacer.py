"""Keeps ordinary requests under Discord's global limit, which the library only reacts to.

A request holds one of a few permits until a second after it is answered. Discord then never sees more
requests in a second than there are permits, however they are delayed or bunched up on their way.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from typing import Self

from bot.clock import Alarm, Clock

PERMITS = 45  # of 50: logging in and registering the commands take none
KEPT_FOR_GAMES = 10  # permits that morning posts and uploads of the art leave ready


class Priority(IntEnum):
    """The order in which waiting requests get their permits."""

    REMOVE_CARD = 0
    TABLE = 1
    DM_BOARD = 2
    UNASKED = 3  # a morning post
    ART = 4


class Permit:
    """Permission to make one request."""

    def __init__(self, give_back: Callable[[bool], None]) -> None:
        self._give_back: Callable[[bool], None] | None = give_back

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.give_back()

    def give_back(self, *, used: bool = True) -> None:
        """Return the permit to the pacer. Only the first call counts."""
        if self._give_back:
            give_back, self._give_back = self._give_back, None
            give_back(used)


class Pacer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._permits = deque([0.0] * PERMITS)  # those not taken: when each was last used, oldest first
        self._queues: list[deque[asyncio.Future[None]]] = [deque() for _ in Priority]
        self._alarm = Alarm(clock, self._admit)

    async def take(self, priority: Priority) -> Permit:
        waiter = asyncio.get_running_loop().create_future()
        self._queues[priority].append(waiter)
        self._admit()
        await waiter
        return Permit(self._give_back)

    def _give_back(self, used: bool) -> None:
        if used:
            self._permits.append(self._clock.now())
        else:
            self._permits.appendleft(0.0)
        self._admit()

    def _admit(self) -> None:
        now = self._clock.now()
        for priority, queue in enumerate(self._queues):
            spare = KEPT_FOR_GAMES if priority >= Priority.UNASKED else 0
            while queue and len(self._permits) > spare:
                if now - self._permits[spare] < 1:
                    self._alarm.set(self._permits[spare] + 1.001)
                    return
                waiter = queue.popleft()
                if not waiter.done():
                    self._permits.popleft()
                    waiter.set_result(None)
