"""/pstro night, and a night's buttons."""

import discord
from discord import app_commands

from bot.actions import night
from bot.locales import N_
from bot.night.state import MOST_ROUNDS, USUAL_ROUNDS
from bot.screens import buttons
from cogs.base import PstroCog, bind
from cogs.interactions import answer
from cogs.options import Hourglass, TurnTimer, chosen, table_choices, table_descriptions

Rounds = app_commands.Range[int, 1, MOST_ROUNDS]


class NightCommands(PstroCog):
    bindings = (
        bind(buttons.NIGHT_JOIN, night.join),
        bind(buttons.NIGHT_LEAVE, night.leave_by_button),
        bind(buttons.NIGHT_BEGIN, night.begin),
        bind(buttons.NIGHT_NEXT, night.go_on),
        bind(buttons.NIGHT_SCORE, night.score),
        bind(buttons.NIGHT_STOP, night.stop),
    )

    @app_commands.command(name="night", description=N_("Open a game night for 2–24 people"))
    @table_choices
    @table_descriptions
    @app_commands.describe(rounds=N_("How many rounds (3 if you do not say)"))
    async def open_night(
        self,
        interaction: discord.Interaction,
        rounds: Rounds = USUAL_ROUNDS,
        variant: str | None = None,
        hourglass: Hourglass | None = None,
        turn_timer: TurnTimer | None = None,
        language: str | None = None,
    ) -> None:
        await answer(interaction, night.open_night, chosen(variant, hourglass, turn_timer, language), rounds)


setup = NightCommands.install
