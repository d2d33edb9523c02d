"""Gives the morning posts their news from the database, and sends them behind the games' requests."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from functools import partial

from bot.daily.calendar import ONE_DAY, Calendar
from bot.daily.morning import NotPosted, Send
from bot.daily.news import News
from bot.daily.state import MorningState
from bot.delivery.failures import Cause, Failure
from bot.delivery.payload import prepare
from bot.delivery.priority import Permit, Priority
from bot.delivery.services import DeliveryServices
from bot.locales import voice
from bot.screens.morning import morning_post
from bot.storage.days import Days
from bot.storage.defaults import DefaultsStore
from bot.storage.lists import ListStore

MOST_UNDER_WAY = 4  # so that slow answers tie up few of the permits


class Courier:
    def __init__(
        self, delivery: DeliveryServices, days: Days, lists: ListStore, defaults: DefaultsStore
    ) -> None:
        self._delivery, self._days, self._lists, self._defaults = delivery, days, lists, defaults
        self._under_way = asyncio.Semaphore(MOST_UNDER_WAY)

    @property
    def calendar(self) -> Calendar:
        return self._days.calendar

    def is_in_guild(self, guild_id: int) -> bool:
        return self._delivery.api.is_in_guild(guild_id)

    async def news(self, guild_id: int, day: date) -> News:
        return await self._lists.news(guild_id, day)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Send]:
        """Wait until the games leave room for a request, and lend the way to send one post.

        The wait comes before the news is read, so that a post names nobody who was forgotten meanwhile.
        """
        async with self._under_way:
            with await self._delivery.pacer.take(Priority.MORNING_POST) as permit:
                yield partial(self._send, permit)

    async def _send(self, permit: Permit, state: MorningState, news: News) -> None:
        channel = state.channel
        language = (await self._defaults.get(channel.guild_id)).language or state.language
        screen = morning_post(news, state.rests(news.day + ONE_DAY, news.last_played), voice(language))
        nonce = f"{channel.guild_id:x} {news.day.toordinal()}"
        try:
            payload = await prepare(screen, new=True, nonce=nonce, enforce_nonce=True)
            await self._delivery.api.post(channel.channel_id, payload, permit.give_back)
        except Failure as failure:
            cause = self._delivery.cause_of(failure, channel.guild_id)
            refused, gone = cause is not Cause.OUTAGE, cause is Cause.CHANNEL_GONE
            raise NotPosted(
                unsure=failure.unsure, refused=refused, channel_gone=gone, wait=failure.wait
            ) from failure
