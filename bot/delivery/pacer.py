"""Keeps ordinary requests under Discord's global limit, which the library only reacts to.

A request holds one of a few permits until a second after it is answered. Discord then never sees more
requests in a second than there are permits, however they are delayed or bunched up on their way.
"""

from collections import deque

from bot.clock import Alarm, Clock
from bot.delivery.priority import Line, Permit, Priority

PERMITS = 45  # of 50: logging in and registering the commands take none
# The permits that less urgent requests leave ready, so that a table need not wait a second for each message.
KEPT_FOR_TABLES, KEPT_FOR_GAMES = 5, 10


class Pacer:
    def __init__(self, clock: Clock) -> None:
        self.line, self._clock = Line(clock), clock
        self._permits = deque([0.0] * PERMITS)  # those not taken: when each was last used, oldest first
        self._alarm = Alarm(clock, self._admit)

    async def take(self, priority: Priority) -> Permit:
        waiter = self.line.join(priority)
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
        while (first := self.line.first()) is not None and len(self._permits) > (kept := _kept_from(first)):
            if self._clock.now() - self._permits[kept] < 1:
                self._alarm.set(self._permits[kept] + 1.001)
                return
            self._permits.popleft()
            self.line.let_in(first)


def _kept_from(priority: Priority) -> int:
    if priority <= Priority.TABLE:
        return 0
    return KEPT_FOR_TABLES if priority <= Priority.DM_BOARD else KEPT_FOR_GAMES
