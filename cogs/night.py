"""/pstro night, and a night's buttons."""

import discord
from discord import app_commands

from bot.actions import announcing, night
from bot.locales import N_, voice
from bot.night.state import MOST_ROUNDS, USUAL_ROUNDS
from bot.registration import language_of
from bot.screens import buttons
from cogs.base import PstroCog, bind
from cogs.interactions import answer
from cogs.options import Hourglass, LanguageOption, TurnTimer, chosen, table_choices, table_descriptions

Rounds = app_commands.Range[int, 1, MOST_ROUNDS]
MOST_TYPED = 60  # characters of `starts_in`
StartsIn = app_commands.Range[str, None, MOST_TYPED]


class NightCommands(PstroCog):
    bindings = (
        bind(buttons.NIGHT_JOIN, night.join),
        bind(buttons.NIGHT_LEAVE, night.leave_by_button),
        bind(buttons.NIGHT_BEGIN, night.begin),
        bind(buttons.NIGHT_NEXT, night.go_on),
        bind(buttons.NIGHT_SCORE, night.score),
        bind(buttons.NIGHT_STOP, night.stop),
        bind(buttons.NIGHT_REMIND, announcing.remind),
        bind(buttons.NIGHT_CANCEL, announcing.cancel),
    )

    @app_commands.command(name="night", description=N_("Open a game night for 2–24 people"))
    @table_choices
    @table_descriptions
    @app_commands.describe(
        rounds=N_("How many rounds (3 if you do not say)"),
        starts_in=N_("Announce it for later, such as 45m or 2d 6h"),
    )
    async def open_night(
        self,
        interaction: discord.Interaction,
        rounds: Rounds = USUAL_ROUNDS,
        variant: str | None = None,
        hourglass: Hourglass | None = None,
        turn_timer: TurnTimer | None = None,
        language: LanguageOption | None = None,
        starts_in: StartsIn | None = None,
    ) -> None:
        given = chosen(variant, hourglass, turn_timer, language)
        if starts_in is None:
            await answer(interaction, night.open_night, given, rounds)
        else:
            await answer(interaction, announcing.announce, given, rounds, starts_in)

    @open_night.autocomplete("starts_in")
    async def suggest_waits(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        waits = announcing.suggest(typed[:MOST_TYPED], voice(language_of(interaction.locale)))
        return [app_commands.Choice(name=wait, value=wait) for wait in waits]


setup = NightCommands.install
