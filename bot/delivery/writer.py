"""The only code that writes to a game's message, by any of three routes.

A click's own response is the fastest. An earlier click's interaction token is free of Discord's global
limit. The channel is the last resort. Every route waits first, then takes the message's lock, and only
then looks at what to send: so that is always the newest picture, and an older one cannot overtake it.
"""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack, suppress
from dataclasses import replace

from bot.delivery.failures import DM_REFUSALS, Cause, Failure, NoAnswer
from bot.delivery.ledger import TrackedMessage
from bot.delivery.payload import prepare
from bot.delivery.plan import Plan
from bot.delivery.priority import Permit, Priority
from bot.delivery.reply import Reply
from bot.delivery.tracker import Tracker
from bot.engine.store import StoreFailed
from bot.locales import voice
from bot.screens.messages import MAIN_KINDS, MessageKey, MessageKind
from bot.screens.parts import Screen, notice, without_picture
from bot.screens.private import envelope

BUSY_SECONDS = 0.7  # how long a click waits for an earlier write to its message


class MessageWriter:
    def __init__(self, tracker: Tracker, key: MessageKey, message: TrackedMessage) -> None:
        self.key, self.message = key, message
        self._tracker, self._api = tracker, tracker.services.api
        self._lock = tracker.services.locks.named(message)

    @property
    def busy(self) -> bool:
        return self._lock.locked()

    # In a response

    async def redraw_in(self, reply: Reply) -> None:
        """Redraw the message in the response to a click on it, and keep that click's token."""
        locked = await self._lock_soon()
        try:
            if locked and self._still_tracked() and (plan := self._tracker.plan()).wants(self.key):
                screen, digest = self._draw(plan)
                if await reply.update(screen):
                    self._shown(plan, digest)
            await reply.acknowledge()
            # A token that may be dead must not replace one that works: a private card has no other route.
            if reply.confirmed or not (reply.lost or self.message.live_token(reply.created)):
                self.message.adopt(reply.token, reply.created)
        finally:
            if locked:
                self._lock.release()

    async def post_in(self, reply: Reply) -> bool:
        """Post the message as an interaction's response. False means that nothing was sent."""
        message = self.message
        message.adopt(reply.token, reply.created)
        async with self._lock:
            try:
                if self.key.kind is not MessageKind.BOARD:
                    await self._tracker.save()  # after a crash, only the token can find this message
            except StoreFailed:
                if message.holds_card:
                    return False
            plan, too_late_for_public = self._tracker.plan(), message.channel_id and reply.answered
            if too_late_for_public or not plan.wants(self.key):
                return False
            screen, digest = self._draw(plan)
            message.message_id = await reply.post(screen, private=message.channel_id is None)
            if message.message_id:
                self._shown(plan, digest)
            if reply.lost:
                message.forget_token()
            return True

    # By a token or the channel

    async def catch_up(self, token: str | None, on_free: Callable[[], None]) -> None:
        """Make one request that brings the message closer to what it should show. Raises `Failure`.

        `on_free` is called once the message may be written again, which can be before this returns.
        """
        if token:
            with await self._tracker.services.token_calls.take(self._priority()):
                await self._make_request(token, Permit(lambda _used: None), on_free)
        elif self.message.channel_id or self._has_recipient():
            async with AsyncExitStack() as stack:
                await self._make_request(None, await self._wait_for_channel(stack), on_free)
        else:
            self._tracker.ledger.drop(self.message)  # a private message that has outlived its token

    def skip(self) -> None:
        """Go on as if the present screen were shown."""
        self.message.shows = self._tracker.plan().draw(self.key)[1]
        self._note_write(by_channel=False)  # or a deadline that waits for a write would ask without end

    async def _wait_for_channel(self, stack: AsyncExitStack) -> Permit:
        """Wait until the channel has room for one more request. A DM is opened first, if need be."""
        tracker, services, message = self._tracker, self._tracker.services, self.message
        # These locks are apart for each priority, or an urgent write could wait behind one that is put off.
        priority = self._priority()
        if recipient := tracker.plan().layout.recipients.get(self.key):
            # Few at a time for each person, so that nobody's own rate limit ties up the shared permits.
            await stack.enter_async_context(services.locks.named(("dm", recipient.user_id, priority)))
            if message.channel_id is None and tracker.plan().wants(self.key):
                message.channel_id = await services.dms.open(recipient.user_id, priority, self._has_recipient)
        if message.channel_id:
            # Sends and edits share one rate limit, and few may wait for it with permits in hand.
            # An unconfirmed post is found by sending it again, even if it is then to be deleted.
            route = "writes" if message.nonce or tracker.plan().wants(self.key) else "deletes"
            await stack.enter_async_context(services.locks.named((route, message.channel_id, priority)))
        return stack.enter_context(await services.pacer.take(min(priority, self._priority())))

    async def _make_request(self, token: str | None, permit: Permit, on_free: Callable[[], None]) -> None:
        """Take the message's lock, and make the request that it needs by then, if any."""
        await self._lock.acquire()
        with ExitStack() as held:
            held.callback(on_free)
            held.callback(self._lock.release)
            plan = self._tracker.plan()
            if not self._still_tracked() or not plan.is_stale(self.key):
                permit.give_back(used=False)
            elif not plan.wants(self.key):
                await self._remove(token, permit)
            elif token or self.message.message_id:
                edit = self._put_card_in if self.key in plan.layout.secrets else self._edit
                await edit(plan, token, permit, held)
            elif self.message.channel_id:
                await self._send(plan, permit)

    def _priority(self) -> Priority:
        if self.key.kind in MAIN_KINDS:
            return Priority.TABLE
        layout = self._tracker.plan().layout
        if self.key in layout.secrets:
            return Priority.CARD
        if self.message.holds_card:
            return Priority.REMOVE_CARD
        if self.key.kind is MessageKind.CALL and self.key in layout.recipients:
            return Priority.INVITATION
        return Priority.DM_BOARD if self.key.kind is MessageKind.DM else Priority.TABLE

    async def _put_card_in(self, plan: Plan, token: str | None, permit: Permit, held: ExitStack) -> None:
        """Edit a card in. It counts as sent unless Discord answers with an error, even after a crash."""
        ledger = self._tracker.ledger
        sent_before, ledger.card_sent = ledger.card_sent, True
        try:
            await self._edit(plan, token, permit, held)
        except NoAnswer:
            raise
        except (Failure, StoreFailed):
            if not sent_before:
                ledger.card_sent = False
                with suppress(StoreFailed):
                    await self._tracker.save()
            raise

    async def _edit(self, plan: Plan, token: str | None, permit: Permit, held: ExitStack) -> None:
        message, unconfirmed = self.message, True
        screen, digest = self._draw(plan)
        was_plain = self.key.kind is MessageKind.DM  # a DM starts as plain text
        payload = await (prepare(screen, content=None) if was_plain else prepare(screen))
        if self.key in plan.layout.secrets:
            await self._tracker.save()
            if self.key not in self._tracker.plan().layout.secrets:
                return

        def on_answer() -> None:
            """Free the message now: the library may yet sleep for its rate limit, and clicks cannot wait."""
            nonlocal unconfirmed
            if unconfirmed:
                unconfirmed = False
                permit.give_back()
                self._shown(plan, digest, by_channel=not token)
                held.close()

        if token and message.message_id:
            await self._api.edit_original(token, payload, on_answer)
        elif token:
            message.message_id = await self._api.edit_original_for_id(token, payload)
        else:
            assert message.channel_id and message.message_id
            await self._api.edit(message.channel_id, message.message_id, payload, on_answer)
        on_answer()

    async def _send(self, plan: Plan, permit: Permit) -> None:
        """Post the message. Main messages below it are then posted again too, to keep the order."""
        if self.key in plan.layout.secrets:  # its id must be on record before the card goes in
            await self._post_once(envelope(voice(plan.layout.recipients[self.key].language)), permit)
        else:
            if self.key.kind in MAIN_KINDS:
                main = plan.main()
                for below in main[main.index(self.key) + 1 :]:
                    self._tracker.ledger.retire(below)
            sure = self.message.nonce is None  # or Discord may answer with an earlier attempt's message
            screen, digest = self._draw(plan)
            await self._post_once(screen, permit)
            if sure:
                self._shown(plan, digest, by_channel=True)
        await self._tracker.save()

    async def _post_once(self, screen: Screen, permit: Permit) -> None:
        """Post a screen with its nonce saved first, so that not even a crash makes it stand twice."""
        message, first_attempt = self.message, self.message.nonce is None
        assert message.channel_id
        message.nonce = message.nonce or secrets.token_hex(12)
        payload = await prepare(screen, new=True, nonce=message.nonce, enforce_nonce=True)
        await self._tracker.save()
        try:
            message.message_id = await self._api.post(message.channel_id, payload, permit.give_back)
        except Failure as failure:
            if first_attempt and failure.cause is not Cause.OUTAGE:
                message.nonce = None
            raise
        message.nonce = None

    async def _remove(self, token: str | None, permit: Permit) -> None:
        message = self.message
        if token:
            await self._api.delete_original(token)
        elif message.channel_id and message.message_id:
            await self._api.delete(message.channel_id, message.message_id, permit.give_back)
        elif message.nonce:
            await self._learn_id(permit)
            await self._tracker.save()
            return
        self._tracker.ledger.drop(message)

    async def _learn_id(self, permit: Permit) -> None:
        """Find a message whose posting was never confirmed: send it again, or read a DM that refuses that."""
        message = self.message
        try:
            await self._post_once(notice("…"), permit)
        except Failure as failure:
            if failure.code not in DM_REFUSALS:
                raise
            permit.give_back()
            assert message.channel_id
            with await self._tracker.services.pacer.take(Priority.DM_BOARD) as reading:
                message.message_id = await self._api.plain_line(
                    message.channel_id, reading.give_back, with_button=self.key.kind is MessageKind.CALL
                )
            message.nonce = None

    # Each write calls `_draw` before it, and `_shown` once Discord has accepted it.

    def _draw(self, plan: Plan) -> tuple[Screen, str]:
        self.message.shows = None
        self.message.holds_card |= self.key in plan.layout.secrets
        screen, digest = plan.draw(self.key)
        if self.key.kind in self._tracker.ledger.stood:
            screen = replace(screen, notifies=False)
        return without_picture(screen) if screen.picture and self.message.no_picture else screen, digest

    def _shown(self, plan: Plan, digest: str, *, by_channel: bool = False) -> None:
        self.message.shows, self.message.holds_card = digest, self.key in plan.layout.secrets
        self._note_write(by_channel=by_channel)
        if plan.layout.rings_once:
            self._tracker.ledger.stood.add(self.key.kind)
        if self.key.kind is MessageKind.DM:
            self._tracker.set_dm_late(self.key.number, False)

    def _note_write(self, *, by_channel: bool) -> None:
        if self.key.kind in MAIN_KINDS:
            self._tracker.reporter.note_write(self._tracker.services.clock.now(), by_channel=by_channel)

    def _has_recipient(self) -> bool:
        return self.key in self._tracker.plan().layout.recipients  # or they have asked to be forgotten

    def _still_tracked(self) -> bool:
        return self._tracker.ledger.messages.get(self.key) is self.message

    async def _lock_soon(self) -> bool:
        """Take the message's lock if it is free within a moment, and say whether it was."""
        if not self._lock.locked():
            return await self._lock.acquire()
        try:
            async with asyncio.timeout(BUSY_SECONDS):
                return await self._lock.acquire()
        except TimeoutError:
            return False
