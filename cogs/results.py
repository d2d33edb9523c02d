"""Reviews, replays, stats and the leaderboard."""

import discord
from discord import app_commands

from bot.actions import replay, results
from bot.locales import N_
from bot.screens import buttons
from cogs.base import PstroCog, bind
from cogs.interactions import answer


class Results(PstroCog):
    bindings = (
        bind(buttons.REVIEW, results.review),
        bind(buttons.REPLAY, replay.show),
        bind(buttons.REPLAY_STEP, replay.show),
        bind(buttons.LEADERBOARD, results.leaderboard),
    )

    @app_commands.command(description=N_("Games, wins and memory on this server"))
    @app_commands.describe(player=N_("Whose stats, if not your own"))
    async def stats(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        await answer(interaction, results.show_stats, (player or interaction.user).id)

    @app_commands.command(description=N_("This server's best players"))
    async def leaderboard(self, interaction: discord.Interaction) -> None:
        await answer(interaction, results.leaderboard)


setup = Results.install
