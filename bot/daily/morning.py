"""Runs one server's morning post on the engine: times it, and sends it at most once a day."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Protocol

from bot.daily import state as edits
from bot.daily.calendar import ONE_DAY, Calendar
from bot.daily.news import News
from bot.daily.state import MorningDraft, MorningState
from bot.engine.deadline import AT_ONCE, LOOK_AGAIN_SECONDS, Deadline
from bot.engine.registry import Registry
from bot.engine.running import RETRY_SECONDS, Running, Services
from bot.engine.state import Draft
from bot.engine.store import StoreFailed
from bot.table.table import Tables

log = logging.getLogger(__name__)

SECONDS_A_SERVER = 0.3  # the posts of all servers are spread over this much for each
NONCE_SECONDS = 120  # for how long Discord can be trusted to drop a repeat: it says "a few minutes"
REPEAT_SECONDS = 15  # between such repeats
LONGEST_RETRY_SECONDS = 900
REFUSED_RETRY_SECONDS = 3600  # Discord bans an address for looping on a 403
GAME_WAIT_SECONDS = 1800  # at most, for a game in its channel, whose pool it would push up
GAME_LOOK_SECONDS = 30  # between looks at whether that game has ended

_GOLDEN_FRACTION = 0.6180339887  # its multiples, less their whole parts, are always evenly spread


@dataclass
class NotPosted(Exception):
    """Discord did not confirm a post."""

    unsure: bool  # it may stand in the channel all the same
    refused: bool  # for a reason that will not pass by itself
    channel_gone: bool
    wait: float  # seconds, if Discord has asked for a wait


Send = Callable[[MorningState, News], Awaitable[None]]  # raises `NotPosted`


class NewsCourier(Protocol):
    """Gives a morning post its news, and a way to Discord. bot/app/courier.py describes the methods."""

    @property
    def calendar(self) -> Calendar: ...

    def is_in_guild(self, guild_id: int) -> bool: ...

    async def news(self, guild_id: int, day: date) -> News: ...

    def turn(self) -> AbstractAsyncContextManager[Send]: ...


class Morning(Running[MorningState, MorningDraft]):
    noun = "morning post"

    def __init__(
        self,
        state: MorningState,
        services: Services,
        mornings: "Mornings",
        tables: Tables,
        courier: NewsCourier,
    ) -> None:
        super().__init__(state, services, mornings.store)
        self._mornings, self._tables, self._courier = mornings, tables, courier
        self._posting = False
        self._failures, self._try_at = 0, 0.0
        self._waits_until: float | None = None  # for a game in its channel

    def draft(self) -> MorningDraft:
        return Draft(self.state, self._services.clock.now(), self._services.rng)

    @property
    def day(self) -> date:
        """The day that the next post tells of. One that is older than yesterday is left out."""
        today = self._courier.calendar.today(self._services.clock.time_of_day())
        return max(self.state.next_day, today - ONE_DAY)

    def notify(self) -> None:
        # It has no message to redraw, and a thousand posts hear of each reconnection.
        if self.state.over:
            super().notify()
        else:
            self.set_alarm()

    def _after_commit(self, before: MorningState) -> None:
        answered = before.refused and not self.state.refused
        if answered or (self.state.channel, self.state.next_day) != (before.channel, before.next_day):
            self._failures, self._try_at = 0, 0.0

    def _next_deadline(self) -> Deadline[MorningDraft] | None:
        state, clock, since = self.state, self._services.clock, self.playable_since
        if self.report.gone:
            return Deadline(AT_ONCE, edits.turn_off)
        if state.restored:
            last_closed = self._courier.calendar.last_closed(clock.time_of_day())
            return Deadline(AT_ONCE, partial(edits.skip_what_may_be_posted, last_closed=last_closed))
        if self._posting or since is None:
            return None
        if state.sent_at is not None:  # only a quick repeat is safe
            return Deadline(self._try_at, self._begin_posting)
        # Each server has its own moment, in the morning and after an outage alike.
        due = max(self._courier.calendar.closes_at(self.day) - clock.skew() + 1, since)
        due += own_moment(state.id, len(self._mornings))
        if (looks := (due - clock.now() - 1) // LOOK_AGAIN_SECONDS) > 0:
            return Deadline(due - looks * LOOK_AGAIN_SECONDS, lambda _: None)
        return Deadline(max(due, self._try_at), self._post_unless_playing)

    def _post_unless_playing(self, draft: MorningDraft) -> None:
        table = self._tables.in_channel(self.state.channel.channel_id)
        self._waits_until = self._waits_until or draft.now + GAME_WAIT_SECONDS
        midnight = self._courier.calendar.ends_at(self.day + ONE_DAY) - self._services.clock.skew()
        if (
            table
            and table.state.game
            and draft.now < min(self._waits_until, midnight - 2 * GAME_LOOK_SECONDS)
        ):
            self._try_at = draft.now + GAME_LOOK_SECONDS
        else:
            self._begin_posting(draft)

    def _begin_posting(self, _draft: MorningDraft) -> None:
        """Post in a task of its own, outside the lock, so that no command waits for Discord."""
        self._posting, self._waits_until = True, None
        self._services.tasks.spawn(self._post_and_go_on())

    async def _post_and_go_on(self) -> None:
        self._failures += 1
        asked = 0.0
        try:
            async with self._courier.turn() as send:
                asked = await self._post(send)
        except StoreFailed as failure:
            log.error("%s: the database failed: %s", self.name, failure)
        finally:
            back_off = min(RETRY_SECONDS * 2 ** min(self._failures, 10), LONGEST_RETRY_SECONDS)
            wait = max(asked, back_off if self.state.sent_at is None else REPEAT_SECONDS)
            self._posting, self._try_at = False, self._services.clock.now() + wait
            if not self._services.tasks.stopped:
                self.set_alarm()

    async def _post(self, send: Send) -> float:
        """Make one attempt at the post that is due. Return the seconds that the next must wait at least."""
        state, day, now = self.state, self.day, self._services.clock.time_of_day()
        if state.sent_at is not None and not (
            day == state.next_day and abs(now - state.sent_at) < NONCE_SECONDS
        ):
            log.warning("%s: Discord never confirmed it, and it is not sent again today", self.name)
            async with self.change() as draft:
                edits.pass_day(draft, state.next_day)
            return 0
        # Its turn may have come only after midnight, when the next day's post is not yet due.
        if self._services.shutting_down or self._courier.calendar.last_closed(now) < day:
            return 0
        news = await self._courier.news(state.channel.guild_id, day)
        if news.champions and news.champions.month <= state.named_month:
            news = replace(news, champions=None)
        async with self.change() as draft:
            if draft.state.off:
                return 0
            if not self._courier.is_in_guild(state.channel.guild_id):
                edits.note_absence(draft, day)
                return 0
            if draft.state.rests(day, news.last_played):
                edits.rest(draft, day)
                return 0
            edits.note_attempt(draft, day, now)
        sending = self.state
        try:
            await send(sending, news)
        except NotPosted as failure:
            log.warning(
                "%s: not posted in channel %d: %s", self.name, sending.channel.channel_id, failure.__cause__
            )
            return await self._note_not_posted(failure, sending, first_attempt=state.sent_at is None)
        async with self.change() as draft:
            edits.note_posted(draft, news)
        return 0

    async def _note_not_posted(self, failure: NotPosted, sent: MorningState, *, first_attempt: bool) -> float:
        async with self.change() as draft:
            same_channel = draft.state.channel == sent.channel
            if failure.channel_gone and same_channel:
                edits.turn_off(draft)
            elif first_attempt and not failure.unsure:
                edits.note_not_posted(draft, refused=failure.refused and same_channel)
        return REFUSED_RETRY_SECONDS if failure.refused and same_channel else failure.wait


Mornings = Registry[MorningState, Morning]


def own_moment(number: int, servers: int) -> float:
    """Give the seconds by which the post with this id is put off, so that all are spread out."""
    return number * _GOLDEN_FRACTION % 1 * servers * SECONDS_A_SERVER


def morning_of(mornings: Mornings, guild_id: int) -> Morning | None:
    """Find a server's morning post, if it is turned on."""
    return next((m for m in mornings if m.state.channel.guild_id == guild_id and not m.state.off), None)
