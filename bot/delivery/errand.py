"""One step that brings one message closer to what it should show."""

import asyncio
import secrets
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Protocol

from bot.clock import Clock, Tasks
from bot.delivery.api import Api, seal
from bot.delivery.ledger import Ledger, Post
from bot.delivery.pacer import Pacer, Priority
from bot.delivery.plan import Plan
from bot.delivery.trouble import Cause, Trouble
from bot.locales import voice
from bot.screens.parts import Screen, notice
from bot.screens.private import envelope
from bot.screens.spots import TABLE_KINDS, Kind, Spot

TOKEN_CALLS_AT_ONCE = 200  # each takes a connection, and after a crash every table wants some


class LedgerStore(Protocol):
    async def save_ledger(self, game_id: int, ledger: str) -> None: ...

    async def settle(self, game_id: int) -> None: ...


@dataclass(frozen=True)
class Services:
    api: Api
    pacer: Pacer
    store: LedgerStore
    clock: Clock
    tasks: Tasks
    bot_id: int
    token_lane: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(TOKEN_CALLS_AT_ONCE))


class Sender(Protocol):
    """What an errand needs of the courier that it runs for."""

    ledger: Ledger
    edit_lane: asyncio.Lock

    def plan(self) -> Plan: ...

    def refresh(self) -> None: ...

    async def record(self) -> None: ...


class Errand:
    """Does all of its waiting first, and only then looks at what to send: so that is always the newest."""

    def __init__(self, sender: Sender, services: Services, spot: Spot, post: Post) -> None:
        self.spot, self.post = spot, post
        self.token = post.live_token(services.clock.now())
        self._sender, self._api, self._pacer = sender, services.api, services.pacer
        self._token_lane = services.token_lane
        self._holding = self._has_permit = False

    async def run(self) -> None:
        sender, post = self._sender, self.post
        if not (self.token or post.channel_id or self.spot.kind is Kind.DM):
            sender.ledger.drop(post)  # a private message that has outlived its token
            return
        async with AsyncExitStack() as stack:
            if self.token:
                await stack.enter_async_context(self._token_lane)
            else:
                if post.message_id and self.spot.kind in TABLE_KINDS:
                    await stack.enter_async_context(sender.edit_lane)
                await self._pacer.take(self._priority())
                self._has_permit = True
                stack.callback(self._return_permit)
            await post.lock.acquire()
            self._holding = True
            stack.callback(self._release)
            plan = sender.plan()
            if sender.ledger.posts.get(self.spot) is not post or not plan.is_stale(self.spot):
                self._return_permit(used=False)
                return
            if not plan.wants(self.spot):
                await self._remove()
            elif self.token or post.message_id:
                await self._edit(plan)
            elif post.channel_id:
                await self._send(plan)
            else:
                user_id = plan.state.players[self.spot.number].user_id
                assert user_id
                post.channel_id = await self._api.open_dm(user_id, self._return_permit)

    def _priority(self) -> Priority:
        cards_visible = self._sender.plan().cards_visible
        if self.post.holds_card and not cards_visible:
            return Priority.REMOVE_CARD
        return Priority.DM_BOARD if self.spot.kind is Kind.DM and not cards_visible else Priority.TABLE

    def _return_permit(self, *, used: bool = True) -> None:
        if self._has_permit:
            self._has_permit = False
            self._pacer.give_back(used=used)

    def _release(self) -> None:
        if self._holding:
            self._holding = False
            self.post.lock.release()

    async def _edit(self, plan: Plan) -> None:
        post, in_dm = self.post, self.spot.kind is Kind.DM
        screen, wanted = plan.draw(self.spot)
        is_card = in_dm and screen.picture is not None
        post.shows = None
        letter = await (seal(screen, content=None) if in_dm else seal(screen))  # a DM starts as plain text
        if is_card:
            post.holds_card = True
            await self._sender.record()
            if not self._sender.plan().cards_visible:
                return

        def landed() -> None:
            self._return_permit()
            if self._holding:
                post.shows, post.holds_card = wanted, is_card
                self._release()
                self._sender.refresh()

        if self.token:
            post.message_id = await self._api.edit_original(
                self.token, letter, landed if post.message_id else None
            )
        else:
            assert post.channel_id and post.message_id
            await self._api.edit(post.channel_id, post.message_id, letter, landed)
        landed()

    async def _send(self, plan: Plan) -> None:
        post = self.post
        screen, wanted = plan.draw(self.spot)
        sure = post.nonce is None  # otherwise Discord may answer with what an earlier attempt posted
        if self.spot.kind is Kind.DM and screen.picture:
            screen, sure = envelope(voice(plan.state.players[self.spot.number].language)), False
        if self.spot.kind in TABLE_KINDS:
            table = plan.table()
            for below in table[table.index(self.spot) + 1 :]:
                self._sender.ledger.retire(below)
        await self._post_once(screen)
        post.shows = wanted if sure else None
        await self._sender.record()

    async def _post_once(self, screen: Screen) -> None:
        """The nonce is on record first, so that not even a crash makes the message stand twice."""
        post, first_attempt = self.post, self.post.nonce is None
        assert post.channel_id
        post.nonce = post.nonce or secrets.token_hex(12)
        letter = await seal(screen, nonce=post.nonce, enforce_nonce=True)
        await self._sender.record()
        try:
            post.message_id = await self._api.post(post.channel_id, letter, self._return_permit)
        except Trouble as trouble:
            if first_attempt and trouble.cause is not Cause.OUTAGE:
                post.nonce = None
            raise
        post.nonce = None

    async def _remove(self) -> None:
        post = self.post
        if self.token:
            await self._api.delete_original(self.token)
        elif post.channel_id and post.message_id:
            await self._api.delete(post.channel_id, post.message_id, self._return_permit)
        elif post.nonce:
            await self._post_once(notice("…"))  # the only way to learn its id, if it was posted
            return
        self._sender.ledger.drop(post)
