"""The bots that Pstro's latency is set against. Each posts its buttons at any command.

`floor` answers every click with an acknowledgement and does nothing else. `synced` first commits one row as
Pstro does. `memory` is the memory game of the package discord-games, which stores nothing. All get Pstro's
event loop and JSON library.
"""

import asyncio
import os
import sqlite3
import sys
from types import SimpleNamespace

import discord
import uvloop
from discord.ext import commands
from discord_games.button_games import MemoryGame

discord.http.Route.BASE = os.environ["PSTRO_API_BASE"]
bot = commands.AutoShardedBot(
    commands.when_mentioned, intents=discord.Intents(guilds=True), max_messages=None
)
database = sqlite3.connect("rival.db", check_same_thread=False, isolation_level=None)
database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE clicks (id)")


@bot.tree.error
async def no_commands_are_defined(interaction, error):
    pass


@bot.listen()
async def on_interaction(interaction):
    floor = sys.argv[1] != "memory"
    if interaction.type is discord.InteractionType.component:
        if sys.argv[1] == "synced":
            await asyncio.to_thread(database.execute, "INSERT INTO clicks VALUES (?)", (interaction.id,))
        if floor:
            await interaction.response.defer()
        return
    await interaction.response.defer()
    if floor:
        view = discord.ui.View()
        for number in range(25):
            view.add_item(discord.ui.Button(label="?", custom_id=str(number)))
        view.stop()
        await interaction.channel.send(view=view)
    else:
        await MemoryGame().start(
            SimpleNamespace(send=interaction.channel.send, bot=bot, author=interaction.user), pause_time=0.05
        )


uvloop.run(bot.start(os.environ["DISCORD_TOKEN"]))
