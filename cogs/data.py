"""A server's defaults, and being forgotten."""

from dataclasses import replace

import discord
from discord import app_commands

from bot.actions import data
from bot.locales import N_
from bot.screens import buttons
from cogs.base import PstroCog, bind
from cogs.interactions import answer
from cogs.options import Hourglass, TurnTimer, chosen, room_descriptions, table_choices, table_descriptions


class Data(PstroCog):
    bindings = (bind(buttons.FORGET, data.forget),)

    @app_commands.command(description=N_("See or change this server's defaults (needs Manage Server)"))
    @table_choices
    @table_descriptions
    @room_descriptions
    @app_commands.describe(reset=N_("Go back to the standard defaults first"))
    async def settings(
        self,
        interaction: discord.Interaction,
        variant: str | None = None,
        hourglass: Hourglass | None = None,
        turn_timer: TurnTimer | None = None,
        language: str | None = None,
        reset: bool = False,
        thread: bool | None = None,
        coordinates: bool | None = None,
    ) -> None:
        given = chosen(variant, hourglass, turn_timer, language)
        given = replace(given, thread=thread, coordinates=coordinates)
        await answer(interaction, data.settings, given, reset)

    @app_commands.command(description=N_("Erase everything that Pstro has stored about you"))
    async def forget(self, interaction: discord.Interaction) -> None:
        await answer(interaction, data.ask_to_forget)


setup = Data.install
