"""Opening, finding, leaving and stopping a game."""

from dataclasses import replace
from typing import ClassVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions import managing, opening, seating
from bot.computer.memory import Level
from bot.locales import N_
from bot.screens import words
from cogs.base import Button, PstroCog
from cogs.interactions import answer
from cogs.options import (
    Hourglass,
    TurnTimer,
    chosen,
    offer,
    room_descriptions,
    table_choices,
    table_descriptions,
)

Computers = app_commands.Range[int, 0, 3]


class Tables(PstroCog):
    buttons: ClassVar[dict[str, Button]] = {
        "join": (seating.join,),
        "computer": (seating.add_computer, Level),
        "dismiss": (seating.remove_computer,),
        "begin": (seating.begin,),
        "rematch": (opening.rematch,),
        "leave": (managing.leave_lobby,),
        "helper": (seating.ask_for_help,),
        "nohelp": (seating.do_without_help,),
        "kick": (seating.remove_person, int),
        "quit": (managing.leave, int),
        "stop": (managing.stop,),
    }

    @app_commands.command(description=N_("Open a game in this channel"))
    @table_choices
    @table_descriptions
    @room_descriptions
    @app_commands.choices(level=offer(words.LEVEL_NAMES))
    @app_commands.describe(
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
        thread: bool | None = None,
    ) -> None:
        given = chosen(variant, hourglass, turn_timer, language)
        given = replace(given, coordinates=coordinates, thread=thread, level=Level(level) if level else None)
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
