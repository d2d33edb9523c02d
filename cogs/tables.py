"""Opening, finding, leaving and stopping a game."""

from dataclasses import replace
from typing import ClassVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions import managing, opening
from bot.computer.memory import Level
from bot.locales import N_
from bot.screens import words
from cogs.base import Button, PstroCog
from cogs.interactions import answer
from cogs.options import Hourglass, TurnTimer, chosen, offer, table_choices, table_descriptions

Computers = app_commands.Range[int, 0, 3]


class Tables(PstroCog):
    buttons: ClassVar[dict[str, Button]] = {
        "join": (opening.join,),
        "computer": (opening.add_computer, Level),
        "dismiss": (opening.remove_computer,),
        "begin": (opening.begin,),
        "rematch": (opening.rematch,),
        "leave": (managing.leave_lobby,),
        "stop": (managing.stop,),
    }

    @app_commands.command(description=N_("Open a game in this channel"))
    @table_choices
    @table_descriptions
    @app_commands.choices(level=offer(words.LEVEL_NAMES))
    @app_commands.describe(
        coordinates=N_("Label the tokens A1, A2… (helps screen readers)"),
        computers=N_("How many computer players join"),
        level=N_("How well the computers remember"),
    )
    async def start(
        self,
        interaction: discord.Interaction,
        variant: str | None = None,
        hourglass: Hourglass | None = None,
        turn_timer: TurnTimer | None = None,
        language: str | None = None,
        coordinates: bool | None = None,
        computers: Computers = 0,
        level: str | None = None,
    ) -> None:
        given = chosen(variant, hourglass, turn_timer, language)
        given = replace(given, coordinates=coordinates, level=Level(level) if level else None)
        await answer(interaction, opening.start, given, computers)

    @app_commands.command(description=N_("Show the game again at the bottom of the channel"))
    async def table(self, interaction: discord.Interaction) -> None:
        await answer(interaction, managing.repost)

    @app_commands.command(description=N_("Leave the game in this channel"))
    async def leave(self, interaction: discord.Interaction) -> None:
        await answer(interaction, managing.leave)

    @app_commands.command(description=N_("Stop the game in this channel for everyone"))
    async def stop(self, interaction: discord.Interaction) -> None:
        await answer(interaction, managing.ask_to_stop)


async def setup(bot: commands.Bot) -> None:
    await Tables.install(bot)
