"""The order of requests to Discord when they cannot all go at once, and the lines that they wait in."""

import asyncio
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from typing import Self

from bot.clock import Clock
from bot.delivery.failures import Cause, Failure

LONGEST_WAIT_SECONDS = 60  # with `Priority.OTHER`, since a person waits too and their lock is held


class Priority(IntEnum):
    """Games under way come first, then cards, then everything else."""

    REMOVE_CARD = 0
    TABLE = 1
    CARD = 2
    DM_BOARD = 3  # the table shows the same board
    OTHER = 4  # what someone outside a game waits for, such as their DM to be opened
    INVITATION = 5  # to the daily deal
    MORNING_POST = 6
    ART = 7


class CrowdedOut(Failure):
    """A request was never sent, because more urgent ones took all the room."""

    def __init__(self) -> None:
        super().__init__(Cause.OUTAGE, "not sent: games took all the requests")


class Permit:
    """Permission to make one request."""

    def __init__(self, give_back: Callable[[bool], None]) -> None:
        self._give_back: Callable[[bool], None] | None = give_back

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.give_back()

    def give_back(self, *, used: bool = True) -> None:
        """Return the permit. Only the first call counts."""
        if self._give_back:
            give_back, self._give_back = self._give_back, None
            give_back(used)


class Line:
    """Tasks that wait to be let in: by priority, and then in the order of their arrival."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._queues: list[deque[asyncio.Future[None]]] = [deque() for _ in Priority]

    def join(self, priority: Priority) -> asyncio.Future[None]:
        """Take a place. The future is done when it is let in, or raises `CrowdedOut` after too long."""
        waiter = asyncio.get_running_loop().create_future()
        self._queues[priority].append(waiter)
        if priority is Priority.OTHER:
            timer = self._clock.call_at(
                self._clock.now() + LONGEST_WAIT_SECONDS, lambda: self._give_up(waiter)
            )
            waiter.add_done_callback(lambda _: timer.cancel())
        return waiter

    def _give_up(self, waiter: asyncio.Future[None]) -> None:
        if not waiter.done():
            self._queues[Priority.OTHER].remove(waiter)
            waiter.set_exception(CrowdedOut())

    def length(self, down_to: Priority = Priority.ART) -> int:
        """Count those who wait with this priority or a more urgent one."""
        return sum(map(len, self._queues[: down_to + 1]))

    def first(self) -> Priority | None:
        """Give the priority of the task that is next, if any waits."""
        while any(self._queues):
            first = next(priority for priority in Priority if self._queues[priority])
            if not self._queues[first][0].cancelled():
                return first
            self._queues[first].popleft()
        return None

    def let_in(self, first: Priority) -> None:
        self._queues[first].popleft().set_result(None)
