"""The answer to one interaction. Whatever the work takes, Discord hears something within its 3 s."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.failures import Cause, Failure
from bot.delivery.payload import COMPONENTS_V2, EPHEMERAL, Payload, prepare
from bot.screens.parts import Screen, without_picture

log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 1.8
ATTEMPTS = 3

_MESSAGE, _THINKING, _ACKNOWLEDGE, _UPDATE = 4, 5, 6, 7


class Reply:
    """Answers one interaction. No method raises when Discord fails: the move stands, and is shown later."""

    def __init__(
        self, api: Api, clock: Clock, tasks: Tasks, interaction_id: int, token: str, message_id: int | None
    ) -> None:
        self.token = token
        self.message_id = message_id  # of the clicked message
        self.created = clock.now()
        self.answered = False
        self.lost = False  # the response did not count, so the token is worth nothing
        self.confirmed = False  # it surely counted. After an outage it is neither this nor lost.
        self.posted_unheard = False  # its message stands, though the answer that said so was lost
        self._api, self._tasks, self._id = api, tasks, interaction_id
        self._makes_message = message_id is None  # a deferral then promises a private message
        self._deferring: asyncio.Task[object] | None = None
        self._watchdog = clock.call_at(self.created + DEFER_AFTER_SECONDS, self._defer)

    def reserve(self) -> bool:
        """Keep the response for a new message. Return False if it is too late for that."""
        self._makes_message |= not self.answered
        return self._makes_message

    async def post(self, screen: Screen, *, private: bool) -> int | None:
        """Post a new message, and return its id if that is known. After a deferral it can only be private."""

        async def send(screen: Screen) -> int | None:
            payload = await prepare(screen, new=True, private=private)
            if not self.answered:
                return await self._respond(_MESSAGE, payload)
            if not await self._token_works():
                return None
            if self._deferring and self._makes_message:
                flags = payload.body["flags"] & COMPONENTS_V2
                edit = Payload(payload.body | {"flags": flags}, payload.upload)
                posted = await self._api.edit_original_for_id(self.token, edit)
                self._makes_message = False
                return posted
            await self._api.follow_up(self.token, payload)
            return None

        return await self._attempt(send, screen)

    async def tell(self, screen: Screen) -> None:
        """Post a new message that only this person sees."""
        await self.post(screen, private=True)

    async def update(self, screen: Screen) -> bool:
        """Redraw the clicked message. Return True if it is certain to show this screen."""

        async def send(screen: Screen) -> int | None:
            payload = await prepare(screen)
            if not self.answered:
                await self._respond(_UPDATE, payload)
                return self.message_id
            if not await self._token_works():
                return None
            return await self._api.edit_original_for_id(self.token, payload)

        return await self._attempt(send, screen) is not None

    async def replace_or_tell(self, screen: Screen) -> None:
        """Show a screen privately: in a new message for a command, and in place for a button."""
        await (self.update(screen) if self.message_id else self.tell(screen))

    async def acknowledge(self) -> None:
        """Answer with nothing to show, unless it is answered already."""
        if not self.answered:
            self._defer()
        await self._token_works()

    async def say_nothing(self) -> None:
        """Answer with nothing to show, and take back any promise of a message."""
        if not self.answered:
            self._makes_message = self.message_id is None
        await self.acknowledge()
        if self._deferring and self._makes_message and not self.lost:
            with suppress(Failure):
                await self._api.delete_original(self.token)

    async def _attempt(self, send: Callable[[Screen], Awaitable[int | None]], screen: Screen) -> int | None:
        try:
            return await send(screen)
        except Failure as failure:
            if failure.picture_refused:
                return await self._attempt(send, without_picture(screen))
            log.warning("an interaction could not be answered: %s", failure)
            return None

    def _defer(self) -> None:
        self.answered = True
        self._watchdog.cancel()
        kind = _THINKING if self._makes_message else _ACKNOWLEDGE
        payload = Payload({"flags": EPHEMERAL}) if self._makes_message else None
        self._deferring = self._tasks.spawn(self._attempt(lambda _: self._respond(kind, payload), Screen()))

    async def _token_works(self) -> bool:
        if self._deferring:
            await self._deferring
        return not self.lost

    async def _respond(self, kind: int, payload: Payload | None) -> int | None:
        """Send the interaction's one response. Raises `Failure`, unless the response surely counted."""
        self.answered = True
        self._watchdog.cancel()
        attempt = 0
        while True:
            attempt += 1
            try:
                message_id = await self._api.respond(self._id, self.token, kind, payload)
                self.confirmed = True
                return message_id
            except Failure as failure:
                if failure.cause is Cause.OUTAGE and attempt < ATTEMPTS and not failure.wait:
                    continue
                if failure.cause is Cause.ALREADY_ANSWERED and attempt == 1:
                    log.warning(
                        "an interaction was answered by someone else. If this repeats, another copy of the "
                        "bot is running with the same DISCORD_TOKEN: stop one of them."
                    )
                repeated = failure.cause is Cause.ALREADY_ANSWERED and attempt > 1
                self.posted_unheard = repeated and kind == _MESSAGE
                self.answered = not failure.picture_refused
                # After an outage, or an attempt whose answer was lost, the token may well work.
                self.lost = self.answered and failure.cause not in (Cause.OUTAGE, Cause.ALREADY_ANSWERED)
                raise
