"""Lets waiting requests start a few at a time, so that they cannot crowd out the answers to clicks.

The event loop runs all that is ready before it reads the next click. With few starts in each of its turns,
those turns stay short: past the process's limit, clicks are still answered and the waiting requests are late.
"""

import asyncio

from bot.clock import Clock
from bot.delivery.priority import Line, Permit, Priority

MOST_A_TURN = 4  # more would slow the clicks at full load, and fewer would cost more CPU time


class Turnstile:
    def __init__(self, clock: Clock, at_once: int) -> None:
        """Make a turnstile behind which at most `at_once` permits are out."""
        self.line, self._free, self._this_turn = Line(clock), at_once, 0

    async def take(self, priority: Priority) -> Permit:
        if self._has_room():  # so nobody is waiting
            self._count_one_in()
        else:
            await self.line.join(priority)
        return Permit(self._give_back)

    def _has_room(self) -> bool:
        return self._free > 0 and self._this_turn < MOST_A_TURN

    def _count_one_in(self) -> None:
        if not self._this_turn:
            asyncio.get_running_loop().call_soon(self._next_turn)
        self._free -= 1
        self._this_turn += 1

    def _give_back(self, _used: bool) -> None:
        self._free += 1
        self._admit()

    def _next_turn(self) -> None:
        self._this_turn = 0
        self._admit()

    def _admit(self) -> None:
        while self._has_room() and (first := self.line.first()) is not None:
            self._count_one_in()
            self.line.let_in(first)
