"""A simulated server with the bot and a visitor in it, running in real time."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any

import discord
import simcord
from simcord.preview import Preview

from bot.client import PstroBot
from bot.demo import page
from bot.demo.clock import SteppedClock
from bot.demo.places import Places
from bot.locales import voice
from bot.registration import language_of
from bot.settings import Settings
from bot.storage.database import open_database

TICK_SECONDS = 0.1
NOTICE_SECONDS = 6  # the simulator has no "Dismiss message", so short private answers go by themselves


class Simulation:
    preview: Preview
    places: Places

    def __init__(self, env: simcord.Env, clock: SteppedClock, language: str) -> None:
        self.env, self.clock = env, clock
        self.turn = asyncio.Lock()
        t = voice(language)
        env.backend.bot_user.name = "Pstro"
        self.guild = env.create_guild()
        topic = t("A simulation on your computer, not Discord")
        self.channel = self.guild.create_text_channel(t("simulation"), topic=topic)
        self.visitor = self.guild.add_member(env.create_user(t("Guest")))
        page.give_people_locales(env.backend, lambda _: language)
        self._notices: dict[tuple[int, int], float] = {}

    @property
    def url(self) -> str:
        return self.preview.url

    async def start_game(self, **options: Any) -> None:
        async with self.turn:
            await self.visitor.slash(self.channel, "pstro start", **options)
            await self.preview.refresh()

    async def run_in_real_time(self, stop: asyncio.Event) -> None:
        loop = asyncio.get_running_loop()
        last = loop.time()
        while not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), TICK_SECONDS)
            elapsed, last = loop.time() - last, loop.time()
            await self.advance(elapsed)

    async def advance(self, seconds: float) -> None:
        async with self.turn:
            events, second = len(self.env.backend.transcript), int(self.clock.now())
            await self.env.advance_time(seconds)
            self.clock.ring_due()
            await self.env.settle()
            dismissed = self._dismiss_old_notices()
            counting = int(self.clock.now()) != second and any(
                ":R>" in f"{m.content}{m.components}" for m in self._all_messages()
            )
            if dismissed or counting or len(self.env.backend.transcript) != events:
                await self.preview.refresh()

    def messages(self, place: simcord.ChannelHandle | None = None) -> list[Any]:
        return list(self.env.backend.messages.get((place or self.channel).id, {}).values())

    def _all_messages(self) -> list[Any]:
        return [message for place in self.places.all().values() for message in self.messages(place)]

    def _dismiss_old_notices(self) -> bool:
        now = self.clock.now()
        notices = [
            (message.channel_id, message.id)
            for message in self._all_messages()
            # A notice with a button, such as a link to the DM, stays so that it can be used.
            if message.is_ephemeral and message.content and not message.components
        ]
        self._notices = {notice: self._notices.get(notice, now) for notice in notices}
        old = [notice for notice, since in self._notices.items() if now - since > NOTICE_SECONDS]
        for notice in old:
            self.env.backend.delete_message(*notice)
        return bool(old)


@asynccontextmanager
async def open_simulation(
    language: str, rng: Random | None = None, *, art: bool = True
) -> AsyncIterator[Simulation]:
    async with AsyncExitStack() as stack:
        settings = Settings(
            backups=0, art=art, database=Path(stack.enter_context(tempfile.TemporaryDirectory()), "demo.db")
        )
        database = await stack.enter_async_context(open_database(settings.database))
        clock = SteppedClock(lambda: discord.utils.utcnow().timestamp())
        bot = PstroBot(settings, database, clock=clock, rng=rng, shard_count=1)
        run = simcord.run(bot, check_errors=False)
        assets = page.give_art(run)
        env = await stack.enter_async_context(run)
        simulation = Simulation(env, clock, language)
        stack.push_async_callback(bot.app.shut_down)
        stack.enter_context(page.hide_workbench())
        visitor = simulation.visitor
        # The page writes times by one of Discord's locales, and a catalogue may be for none of them.
        locale = next((each.value for each in discord.Locale if language_of(each) == language), "en-US")
        preview = env.preview(
            simulation.channel, viewers=[visitor], layout="channel", locale=locale, assets=assets
        )
        simulation.preview = await stack.enter_async_context(preview)
        page.keep_page_time(simulation.preview)
        page.serve_art_as_it_is(simulation.preview, assets)
        simulation.places = Places(simulation.preview, visitor, voice(language))
        page.take_clicks_in_turn(simulation.preview, simulation.turn)
        yield simulation
