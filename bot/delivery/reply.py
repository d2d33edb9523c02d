"""The answer to one interaction. Whatever the work takes, Discord hears something within its 3 s."""

import asyncio
import logging

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.failures import Cause, Failure
from bot.delivery.payload import EPHEMERAL, Payload, prepare
from bot.screens.parts import Screen

log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 1.8
ATTEMPTS = 3

_MESSAGE, _THINKING, _ACKNOWLEDGE, _UPDATE = 4, 5, 6, 7


class Reply:
    """No method raises for a failure on Discord's side: the move stands, and is shown another way."""

    def __init__(
        self, api: Api, clock: Clock, tasks: Tasks, interaction_id: int, token: str, message_id: int | None
    ) -> None:
        self.token = token
        self.message_id = message_id  # of the clicked message
        self.created = clock.now()
        self.lost = False  # the response did not count, so the token is worth nothing
        self._api, self._tasks, self._id = api, tasks, interaction_id
        self._answered = False
        self._deferring: asyncio.Task[object] | None = None
        self._watchdog = clock.call_at(self.created + DEFER_AFTER_SECONDS, self._defer)

    def reserve(self) -> bool:
        """Keep the first response for a new message. False if it is too late for that."""
        self._watchdog.cancel()
        return not self._answered

    async def post(self, screen: Screen, *, private: bool) -> int | None:
        """After `reserve`. Returns the new message's id, if it is known."""
        return (await self._respond(_MESSAGE, await prepare(screen, private=private)))[1]

    async def tell(self, screen: Screen) -> None:
        """A new message that only this person sees."""
        payload = await prepare(screen, private=True)
        if not self._answered:
            await self._respond(_MESSAGE, payload)
        elif await self._token_works():
            try:
                await self._api.follow_up(self.token, payload)
            except Failure as failure:
                log.warning("a private answer was not delivered: %s", failure)

    async def update(self, screen: Screen) -> bool:
        """Redraw the clicked message. True if it is certain to show this screen."""
        payload = await prepare(screen)
        if not self._answered:
            return (await self._respond(_UPDATE, payload))[0]
        if not await self._token_works():
            return False
        try:
            await self._api.edit_original(self.token, payload)
        except Failure:
            return False
        return True

    async def turn_page(self, screen: Screen) -> None:
        """For a private message with pages: a command opens it, and its buttons redraw it."""
        await (self.update(screen) if self.message_id else self.tell(screen))

    async def acknowledge(self) -> None:
        if not self._answered:
            self._defer()
        await self._token_works()

    def _defer(self) -> None:
        self._answered = True
        self._watchdog.cancel()
        thinking = self.message_id is None
        kind, payload = (_THINKING, Payload({"flags": EPHEMERAL})) if thinking else (_ACKNOWLEDGE, None)
        self._deferring = self._tasks.spawn(self._respond(kind, payload))

    async def _token_works(self) -> bool:
        if self._deferring:
            await self._deferring
        return not self.lost

    async def _respond(self, kind: int, payload: Payload | None) -> tuple[bool, int | None]:
        self._answered = True
        self._watchdog.cancel()
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return True, await self._api.respond(self._id, self.token, kind, payload)
            except Failure as failure:
                if failure.cause is Cause.ALREADY_ANSWERED:  # most likely by an attempt whose answer was lost
                    break
                if failure.cause is not Cause.OUTAGE or attempt == ATTEMPTS:
                    log.warning("an interaction could not be answered: %s", failure)
                    self.lost = failure.cause is not Cause.OUTAGE
                    break
        return False, None
