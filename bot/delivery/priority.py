"""The order of requests to Discord when they cannot all go at once, and the lines that they wait in."""

import asyncio
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from typing import Self


class Priority(IntEnum):
    """Games under way come first, then cards, then everything else."""

    REMOVE_CARD = 0
    TABLE = 1
    CARD = 2
    DM_BOARD = 3  # the table shows the same board
    OTHER = 4  # what someone has asked for outside a game, such as an invitation to the daily deal
    MORNING_POST = 5
    ART = 6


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

    def __init__(self) -> None:
        self._queues: list[deque[asyncio.Future[None]]] = [deque() for _ in Priority]

    def join(self, priority: Priority) -> asyncio.Future[None]:
        """Take a place. The future is done when it is let in."""
        waiter = asyncio.get_running_loop().create_future()
        self._queues[priority].append(waiter)
        return waiter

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
