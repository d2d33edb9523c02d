"""Opens people's DMs one at a time, since Discord blocks a bot that opens many at once."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Protocol

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.failures import Cause, Failure
from bot.delivery.pacer import Pacer
from bot.delivery.priority import Priority
from bot.delivery.turnstile import Turnstile
from bot.locks import NamedLocks

log = logging.getLogger(__name__)

LONGEST_TURN_SECONDS = 1  # a request that hangs must not hold up everyone else's DM
TOO_FAST_SECONDS = 2.5  # between tries, unless Discord asks for more
REFUSALS_TO_PAUSE = 3  # people in a row, after which the next would be refused too
REPEAT_ADVICE_SECONDS = 600

_ADVICE = {
    Cause.TOO_FAST: "Discord says that the bot opens DMs too fast (%s). That passes by itself.",
    Cause.QUARANTINED: (
        "Discord has quarantined the bot as a spammer, and refuses its DMs (%s). Appeal at "
        "https://dis.gd/contact. Until then, games on a server use Show my card, and none can be "
        "played in a DM."
    ),
}


class DmChannels(Protocol):
    """Remembers the id of each person's DM channel."""

    async def get(self, user_id: int) -> int | None: ...

    async def remember(self, user_id: int, channel_id: int) -> None: ...


class Dms:
    """Finds or opens DMs, and advises the host when Discord holds them against the bot."""

    def __init__(
        self, api: Api, pacer: Pacer, locks: NamedLocks, clock: Clock, tasks: Tasks, known: DmChannels
    ) -> None:
        self.known = known
        self._api, self._pacer, self._clock, self._tasks = api, pacer, clock, tasks
        self._locks, self._turns = locks, Turnstile(clock, 1)
        self.line = self._turns.line
        self._under_way = 0  # more than one only while a request hangs
        self._not_before = 0.0
        self._too_fast_for: set[int] = set()  # user ids, since a DM last opened
        self._advised_at: dict[Cause, float] = {}

    async def open(self, user_id: int, priority: Priority, wanted: Callable[[], bool] = lambda: True) -> int:
        """Give the id of a person's DM, without sending them anything. Raises `Failure`.

        It is remembered only if it is still `wanted` by then, since they may have asked to be forgotten.
        """
        async with self._locks.named(("opening", user_id, priority)):
            if channel_id := await self.known.get(user_id):
                return channel_id
            channel_id = await self._open_in_turn(user_id, priority)
            if wanted():
                await self.known.remember(user_id, channel_id)
            return channel_id

    def open_ahead(self, user_id: int, wanted: Callable[[], bool]) -> None:
        """Open a DM in the background. If that fails, it is tried again when the card is dealt."""

        async def attempt() -> None:
            with suppress(Failure):
                await self.open(user_id, Priority.CARD, wanted)

        self._tasks.spawn(attempt())

    def advise_host(self, failure: Failure) -> None:
        """Log the remedy, now and then, if this is the failure of a DM for which the bot is to blame."""
        cause, now = failure.cause, self._clock.now()
        if cause in _ADVICE and now >= self._advised_at.get(cause, -inf) + REPEAT_ADVICE_SECONDS:
            self._advised_at[cause] = now
            level = logging.ERROR if cause is Cause.QUARANTINED else logging.WARNING
            log.log(level, _ADVICE[cause], failure.detail)

    async def _open_in_turn(self, user_id: int, priority: Priority) -> int:
        with await self._turns.take(priority) as turn:
            if (wait := self._not_before - self._clock.now()) > 0:
                raise Failure(Cause.TOO_FAST, "not sent: Discord has asked for a wait", wait=wait)
            # Not at a lower priority, since cards may be waiting for this turn to end.
            with await self._pacer.take(min(priority, Priority.CARD)) as permit:
                patience = asyncio.get_running_loop().call_later(LONGEST_TURN_SECONDS, turn.give_back)
                lane, self._under_way = self._under_way, self._under_way + 1
                try:
                    channel_id = await self._api.open_dm(user_id, permit.give_back, lane)
                except Failure as failure:
                    self._slow_down(user_id, failure)
                    raise
                finally:
                    patience.cancel()
                    self._under_way -= 1
        self._too_fast_for.clear()
        return channel_id

    def _slow_down(self, user_id: int, failure: Failure) -> None:
        self.advise_host(failure)
        if failure.cause is Cause.TOO_FAST:
            self._too_fast_for.add(user_id)
            pause = TOO_FAST_SECONDS if len(self._too_fast_for) >= REFUSALS_TO_PAUSE else 0
            self._not_before = self._clock.now() + max(failure.wait, pause)
