"""/pstro check."""

import discord
from discord import app_commands

from bot.actions import rehearsing
from bot.locales import N_
from cogs.base import PstroCog
from cogs.interactions import answer


class Check(PstroCog):
    @app_commands.command(
        description=N_("Test that games can be shown in this channel (needs Manage Server)")
    )
    async def check(self, interaction: discord.Interaction) -> None:
        await answer(interaction, rehearsing.rehearse)


setup = Check.install
