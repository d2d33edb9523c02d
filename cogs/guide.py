"""/pstro rules."""

import discord
from discord import app_commands

from bot.actions import guide
from bot.locales import N_
from bot.screens import buttons
from cogs.base import PstroCog, bind
from cogs.interactions import answer


class Guide(PstroCog):
    bindings = (bind(buttons.RULES, guide.rules), bind(buttons.PRIVACY, guide.privacy))

    @app_commands.command(description=N_("Learn to play in a minute"))
    async def rules(self, interaction: discord.Interaction) -> None:
        await answer(interaction, guide.rules)


setup = Guide.install
