"""Opening, finding, leaving and stopping a game."""

from dataclasses import replace

import discord
from discord import app_commands

from bot.actions import managing, opening, seating
from bot.computer.memory import Level
from bot.locales import N_
from bot.screens import buttons, words
from cogs import options
from cogs.base import PstroCog, bind
from cogs.interactions import answer
from cogs.options import Hourglass, LanguageOption, TurnTimer, chosen, offer

Computers = app_commands.Range[int, 0, 3]


class TableCommands(PstroCog):
    bindings = (
        bind(buttons.JOIN, seating.join),
        bind(buttons.ADD_COMPUTER, seating.add_computer),
        bind(buttons.REMOVE_COMPUTER, seating.remove_computer),
        bind(buttons.BEGIN, seating.begin),
        bind(buttons.HELP, seating.ask_for_help),
        bind(buttons.NO_HELP, seating.do_without_help),
        bind(buttons.MORE, seating.show_more),
        bind(buttons.ASK_WHOM_TO_REMOVE, seating.ask_whom_to_remove),
        bind(buttons.REMOVE_PERSON, seating.remove_person),
        bind(buttons.REMATCH, opening.rematch),
        bind(buttons.LEAVE_LOBBY, managing.leave_lobby),
        bind(buttons.CONFIRM_LEAVE, managing.confirm_leaving),
        bind(buttons.STOP, managing.stop),
        bind(buttons.AGREE_TO_SCORE, managing.agree_to_score),
    )

    @app_commands.command(description=N_("Open a game in this channel"))
    @options.table_choices
    @options.table_descriptions
    @options.room_descriptions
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
        language: LanguageOption | None = None,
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

    @app_commands.command(description=N_("Stop the game in this channel"))
    async def stop(self, interaction: discord.Interaction) -> None:
        await answer(interaction, managing.ask_to_stop)


setup = TableCommands.install
