"""Lets waiting requests start one at a time, so that they cannot crowd out the answers to clicks.

The event loop runs all that is ready before it reads the next click. With one start in each of its turns,
those turns stay short: past the process's limit, clicks are still answered and the waiting requests are late.
"""

import asyncio

from bot.delivery.priority import Line, Permit, Priority


class Turnstile:
    def __init__(self, at_once: int) -> None:
        """Make a turnstile behind which at most `at_once` permits are out."""
        self.line, self._free, self._turning = Line(), at_once, False

    async def take(self, priority: Priority) -> Permit:
        waiter = self.line.join(priority)
        self._admit()
        await waiter
        return Permit(self._give_back)

    def _give_back(self, _used: bool) -> None:
        self._free += 1
        self._admit()

    def _admit(self) -> None:
        if self._free and not self._turning and (first := self.line.first()) is not None:
            self._free, self._turning = self._free - 1, True
            self.line.let_in(first)
            asyncio.get_running_loop().call_soon(self._turned)

    def _turned(self) -> None:
        self._turning = False
        self._admit()
