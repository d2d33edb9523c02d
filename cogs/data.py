"""Being forgotten."""

import discord
from discord import app_commands

from bot.actions import data
from bot.locales import N_
from bot.screens import buttons
from cogs.base import PstroCog, bind
from cogs.interactions import answer


class Data(PstroCog):
    bindings = (bind(buttons.FORGET, data.forget),)

    @app_commands.command(description=N_("Erase everything that Pstro has stored about you"))
    async def forget(self, interaction: discord.Interaction) -> None:
        await answer(interaction, data.ask_to_forget)


setup = Data.install
