"""The /pstro commands: their names, options and descriptions."""

from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.computer.memory import Level
from bot.game.pieces import Variant
from bot.locales import later
from bot.screens import rulebook, words
from bot.table.state import Language
from cogs import records, tables
from cogs.request import Request, answer

Hourglass = Range[int, 5, 300]
TurnTimer = Range[int, 5, 600]
Computers = Range[int, 0, 3]


def _choices(names: dict[Any, str]) -> list[Choice[str]]:
    return [Choice(name=name, value=member.value) for member, name in names.items()]


_table_choices = app_commands.choices(
    variant=_choices(words.VARIANT_NAMES), language=_choices(words.LANGUAGE_NAMES)
)
_table_descriptions = app_commands.describe(
    variant=later("How big the card is"),
    hourglass=later("Seconds to memorise the card"),
    turn_timer=later("Seconds for each turn"),
    language=later("The language of the table"),
)


def _given(variant: str | None, language: str | None, **others: object) -> dict[str, Any]:
    options = {"variant": variant and Variant(variant), "language": language and Language(language), **others}
    return {name: value for name, value in options.items() if value is not None}


@app_commands.guild_only()
@app_commands.guild_install()
class Slash(commands.GroupCog, group_name="pstro", group_description=later("Pstro!, the memory board game")):
    @app_commands.command(description=later("Open a game in this channel"))
    @_table_choices
    @_table_descriptions
    @app_commands.choices(level=_choices(words.LEVEL_NAMES))
    @app_commands.describe(
        coordinates=later("Label the tokens A1, A2… (helps screen readers)"),
        computers=later("How many computer players join"),
        level=later("How well the computers remember"),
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
        given = _given(variant, language, hourglass=hourglass, turn_timer=turn_timer, coordinates=coordinates)
        given["level"] = Level(level) if level else None
        await answer(interaction, lambda request: tables.start(request, given, computers))

    @app_commands.command(description=later("Show the game again at the bottom of the channel"))
    async def table(self, interaction: discord.Interaction) -> None:
        await answer(interaction, tables.repost)

    @app_commands.command(description=later("Leave the game in this channel"))
    async def leave(self, interaction: discord.Interaction) -> None:
        await answer(interaction, tables.leave)

    @app_commands.command(description=later("Stop the game in this channel for everyone"))
    async def stop(self, interaction: discord.Interaction) -> None:
        await answer(interaction, tables.ask_to_stop)

    @app_commands.command(description=later("Learn to play in a minute"))
    async def rules(self, interaction: discord.Interaction) -> None:
        async def first_page(request: Request) -> None:
            request.throttle()
            await request.reply.tell(rulebook.page(0, request.t))

        await answer(interaction, first_page)

    @app_commands.command(description=later("Games, wins and memory on this server"))
    @app_commands.describe(player=later("Whose stats, if not your own"))
    async def stats(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        await answer(interaction, lambda request: records.stats(request, (player or interaction.user).id))

    @app_commands.command(description=later("This server's best players"))
    async def leaderboard(self, interaction: discord.Interaction) -> None:
        await answer(interaction, records.leaderboard)

    @app_commands.command(description=later("See or change this server's defaults (needs Manage Server)"))
    @_table_choices
    @_table_descriptions
    @app_commands.describe(reset=later("Go back to the standard defaults first"))
    async def settings(
        self,
        interaction: discord.Interaction,
        variant: str | None = None,
        hourglass: Hourglass | None = None,
        turn_timer: TurnTimer | None = None,
        language: str | None = None,
        reset: bool = False,
    ) -> None:
        given = _given(variant, language, hourglass=hourglass, turn_timer=turn_timer)
        await answer(interaction, lambda request: records.settings(request, given, reset=reset))

    @app_commands.command(description=later("Erase everything that Pstro has stored about you"))
    async def forget(self, interaction: discord.Interaction) -> None:
        await answer(interaction, records.ask_to_forget)
