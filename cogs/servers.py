"""Follows what happens to servers and channels, and deletes expired data every six hours."""

import logging

import discord
from discord.ext import commands

from bot.app.wiring import App
from bot.clock import Timer
from bot.engine.store import StoreFailed
from cogs.interactions import app_of

log = logging.getLogger(__name__)

TIDY_EVERY_SECONDS = 6 * 3600


class Servers(commands.Cog):
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._next_tidy: Timer | None = None

    @property
    def _app(self) -> App:
        return app_of(self._client)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for guild in self._client.guilds:
            self._app.presence.set_guild(guild.id, up=not guild.unavailable)
        self._start_tidying()

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._app.presence.set_guild(guild.id, up=False)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._app.presence.set_guild(guild.id, up=True)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._app.presence.set_guild(guild.id, up=True)
        await self._app.eraser.note_return(guild.id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._lose_channel(channel.id)  # the library announces its threads' deletion too

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._lose_channel(event.thread_id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for running in self._app.running:
            if running.state.venue.guild_id == guild.id:
                self._app.display.of(running).lose_channel()
        await self._app.eraser.note_departure(guild.id, self._app.clock.time_of_day())

    async def cog_unload(self) -> None:
        if self._next_tidy:
            self._next_tidy.cancel()

    def _start_tidying(self) -> None:
        app = self._app
        if self._next_tidy:
            self._next_tidy.cancel()
        if not app.services.closing:
            self._next_tidy = app.clock.call_at(app.clock.now() + TIDY_EVERY_SECONDS, self._start_tidying)
            app.tasks.spawn(self._tidy())

    async def _tidy(self) -> None:
        eraser, now = self._app.eraser, self._app.clock.time_of_day()
        try:
            await eraser.reconcile({guild.id for guild in self._client.guilds}, now)
            await eraser.purge_expired(now)
            await eraser.wipe_traces()
        except StoreFailed as failure:
            log.error("old data could not be deleted, and waits for the next attempt: %s", failure)

    def _lose_channel(self, channel_id: int) -> None:
        for registry in (self._app.tables, self._app.nights):
            if running := registry.in_channel(channel_id):
                self._app.display.of(running).lose_channel()


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Servers(bot))
