"""Learning the game."""

from typing import ClassVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions import guide
from bot.locales import N_
from cogs.base import Button, PstroCog
from cogs.interactions import answer


class Guide(PstroCog):
    buttons: ClassVar[dict[str, Button]] = {"rules": (guide.rules, int), "privacy": (guide.privacy,)}

    @app_commands.command(description=N_("Learn to play in a minute"))
    async def rules(self, interaction: discord.Interaction) -> None:
        await answer(interaction, guide.rules)


async def setup(bot: commands.Bot) -> None:
    await Guide.install(bot)
