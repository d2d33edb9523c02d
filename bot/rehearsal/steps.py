"""Runs a rehearsal's requests, tidies up after each step, and says how each went."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from discord import ChannelType

from bot.delivery.api import Api
from bot.delivery.failures import Cause, Failure
from bot.delivery.pacer import Pacer
from bot.delivery.payload import prepare
from bot.delivery.priority import Priority
from bot.delivery.wire import OnAnswer
from bot.engine.venue import ServerChannel
from bot.locales import N_, voice
from bot.locales.languages import Language
from bot.rehearsal.samples import Versions, make_samples
from bot.rehearsal.verdicts import Outcome, Verdict, art_in_use, refused, why_out_of_reach
from bot.screens.answers import RequestRefusal
from bot.screens.parts import notice

T = TypeVar("T")
Work = Callable[[AsyncExitStack], Awaitable[None]]  # a step, which is given the stack for its tidying

_THREADS = (ChannelType.news_thread, ChannelType.public_thread, ChannelType.private_thread)


class OutOfReach(Exception):
    """The channel cannot be rehearsed in at all. The text is one sentence that says why."""


class _StepFailed(Exception):
    def __init__(self, failure: Failure, needs: Sequence[str]) -> None:
        self.failure, self.needs = failure, needs


@dataclass
class Rehearsal:
    """One rehearsal in one channel. It uses no database and no gateway."""

    api: Api
    pacer: Pacer
    channel_id: int
    language: Language
    art_switched_on: bool

    async def run(self, now: float) -> AsyncIterator[Outcome]:
        """Take each step, and give its outcome. Raises `OutOfReach` before the first."""
        t, (guild_id, kind) = voice(self.language), await self._look_at_channel()
        samples = make_samples(ServerChannel(guild_id, self.channel_id), self.api.bot_id, self.language, now)
        to_send = "send_messages_in_threads" if kind in _THREADS else "send_messages"
        began_with_art = bool(self.api.art.emojis)
        for name, done, messages in (
            (N_("pool"), N_("the largest was posted, edited and deleted"), samples.pool),
            (N_("panel"), N_("posted, edited and deleted"), [samples.panel]),
            (N_("card"), N_("its picture was put in by an edit and taken out again"), [samples.card]),
            (N_("result"), N_("posted with its picture, and deleted"), [samples.result]),
            (
                N_("standings"),
                N_("those of a full night were posted, edited and deleted"),
                [samples.standings],
            ),
        ):
            yield await self._step(name, done, partial(self._show, self.channel_id, messages, to_send))
        yield await self._try_art(
            partial(self._show, self.channel_id, [samples.signs], to_send), began_with_art
        )
        if kind in (ChannelType.text, ChannelType.news):
            thread = partial(self._try_thread, guild_id, kind is ChannelType.news)
            yield await self._step(N_("thread"), N_("opened, posted in and archived"), thread)
        else:
            yield Outcome(t("thread"), Verdict.SKIPPED, t(RequestRefusal.NO_THREADS_HERE.value))

    async def _try_art(self, show: Work, began_with_art: bool) -> Outcome:
        """Post the emojis that the screens left out, and report a refusal of any emoji in any step."""
        t, art = voice(self.language), self.api.art
        if art.emojis:
            outcome = await self._step(N_("art"), N_("every one of the bot's own emojis was shown"), show)
            if art.emojis:
                return outcome
        outcome = art_in_use(art, self.art_switched_on, t)
        return outcome._replace(verdict=Verdict.REFUSED) if began_with_art else outcome

    async def _look_at_channel(self) -> tuple[int, ChannelType]:
        t = voice(self.language)
        try:
            guild_id, kind = await self._request([], partial(self.api.describe, self.channel_id))
        except _StepFailed as failed:
            if why := why_out_of_reach(failed.failure, t):
                raise OutOfReach(why) from None
            return 0, ChannelType.text  # each step will then report for itself what is wrong
        if kind in (ChannelType.category, ChannelType.forum, ChannelType.media):
            raise OutOfReach(t("That is a category or a forum: name a channel or a post in it."))
        return guild_id, kind

    async def _step(self, name: str, done: str, work: Work) -> Outcome:
        t = voice(self.language)
        try:
            async with AsyncExitStack() as tidying:  # it also runs if the rehearsal is interrupted
                await work(tidying)
        except _StepFailed as failed:
            return refused(t(name), failed.failure, failed.needs, t)
        return Outcome(t(name), Verdict.PASSED, t(done))

    async def _show(
        self, channel_id: int, messages: list[Versions], to_send: str, tidying: AsyncExitStack
    ) -> None:
        for first, *later in messages:
            payload = await prepare(first, new=True, nonce=secrets.token_hex(12), enforce_nonce=True)
            post = partial(self.api.post, channel_id, payload)
            message_id = await self._request([to_send, "attach_files"] if first.picture else [to_send], post)
            tidying.push_async_callback(self._delete, channel_id, message_id)
            for screen in later:
                payload = await (prepare(screen, content=None) if first.plain else prepare(screen))
                edit = partial(self.api.edit, channel_id, message_id, payload)
                await self._request(["attach_files"] if screen.picture else [], edit)

    async def _try_thread(self, guild_id: int, announcements: bool, tidying: AsyncExitStack) -> None:
        name = voice(self.language)(N_("A check of Pstro!"))
        start = partial(self.api.start_thread, self.channel_id, name, announcements)
        try:
            thread_id = await self._request(["create_public_threads"], start, attempts=1)  # it has no nonce
        except _StepFailed as failed:
            if failed.failure.cause is Cause.OUTAGE:  # it may have been made all the same
                tidying.push_async_callback(self._close_lost_thread, guild_id, name)
            raise
        tidying.push_async_callback(self._close_thread, thread_id, name)
        await self._show(thread_id, [[notice(name)]], "send_messages_in_threads", tidying)

    async def _close_lost_thread(self, guild_id: int, name: str) -> None:
        with suppress(_StepFailed):
            made = await self._request([], partial(self.api.own_threads, guild_id, self.channel_id))
            if name in made:
                await self._close_thread(made[name], name)

    async def _close_thread(self, thread_id: int, name: str) -> None:
        """Archive the thread, and delete Discord's line about it if that can be done. No game needs to."""
        line = None
        with suppress(_StepFailed):
            line = await self._request([], partial(self.api.thread_line, self.channel_id, name))
        with suppress(_StepFailed):
            await self._delete(self.channel_id, line or thread_id)  # it is said to have the thread's id
        await self._request([], partial(self.api.archive, thread_id))

    async def _delete(self, channel_id: int, message_id: int) -> None:
        try:
            await self._request([], partial(self.api.delete, channel_id, message_id))
        except _StepFailed as failed:
            if failed.failure.cause is not Cause.MESSAGE_GONE:
                raise

    async def _request(
        self, needs: Sequence[str], call: Callable[[OnAnswer], Awaitable[T]], attempts: int = 2
    ) -> T:
        """Make one request, and once more after an outage. It `needs` these permissions."""
        try:
            # Behind tables and cards, but with no time limit, which would leave test messages standing.
            with await self.pacer.take(Priority.DM_BOARD) as permit:
                return await call(permit.give_back)
        except Failure as failure:
            if failure.cause is not Cause.OUTAGE or failure.wait or attempts == 1:
                raise _StepFailed(failure, needs) from None
        return await self._request(needs, call, attempts - 1)
