"""The daily deal and the lesson, which are played in the DM."""

import discord
from discord import app_commands

from bot.actions import daily, dm_games
from bot.locales import N_
from bot.screens import buttons
from bot.table.kinds import Lesson
from cogs.base import PstroCog, bind
from cogs.interactions import answer
from cogs.options import COORDINATES_DESCRIPTION

_describe_coordinates = app_commands.describe(coordinates=COORDINATES_DESCRIPTION)


class Solo(PstroCog):
    bindings = (bind(buttons.DAILY, daily.play), bind(buttons.SHARE, daily.share))

    @app_commands.command(name="daily", description=N_("Today's deal: the same for everyone, and one try"))
    @_describe_coordinates
    async def daily_deal(self, interaction: discord.Interaction, coordinates: bool = False) -> None:
        await answer(interaction, daily.play, coordinates)

    @app_commands.command(description=N_("Learn by playing a short game with hints"))
    @_describe_coordinates
    async def learn(self, interaction: discord.Interaction, coordinates: bool = False) -> None:
        await answer(interaction, dm_games.play_solo, Lesson, coordinates)


setup = Solo.install
