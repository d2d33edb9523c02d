"""Follows what happens to the servers and channels that games, nights and morning posts are in."""

import discord
from discord.ext import commands

from bot.app.wiring import App
from cogs.interactions import app_of


class Servers(commands.Cog):
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    @property
    def _app(self) -> App:
        return app_of(self._client)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for guild in self._client.guilds:
            self._app.presence.set_guild(guild.id, up=not guild.unavailable)
        self._app.keep_tidy()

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

    def _lose_channel(self, channel_id: int) -> None:
        for running in self._app.running:
            if running.state.venue.channel_id == channel_id:
                self._app.display.of(running).lose_channel()


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Servers(bot))
