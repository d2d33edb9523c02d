"""What happens to the places that games are in."""

import discord
from discord.ext import commands

from bot.app import App


class Servers(commands.Cog):
    def __init__(self, app: App, client: discord.Client) -> None:
        self._app, self._client = app, client

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        # A channel's threads go with it, without events of their own.
        threads = [thread.id for thread in channel.guild.threads if thread.parent_id == channel.id]
        for channel_id in (channel.id, *threads):
            self._lose_channel(channel_id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._lose_channel(event.thread_id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for table in self._app.hall:
            if table.state.guild_id == guild.id:
                self._app.courier(table).lose_channel()

    def _lose_channel(self, channel_id: int) -> None:
        if table := self._app.hall.in_channel(channel_id):
            self._app.courier(table).lose_channel()
