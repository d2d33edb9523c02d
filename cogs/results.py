"""Reviews, replays, stats and the leaderboard."""

import discord
from discord import app_commands

from bot.actions import replay, results
from bot.locales import N_
from bot.screens import buttons
from bot.screens.buttons import Ranking
from bot.screens.leaderboards import BOARD_NAMES
from cogs.base import PstroCog, bind
from cogs.interactions import answer
from cogs.options import offer


class Results(PstroCog):
    bindings = (
        bind(buttons.REVIEW, results.review),
        bind(buttons.REPLAY, replay.show),
        bind(buttons.REPLAY_STEP, replay.show),
        bind(buttons.LEADERBOARD, results.ratings),
        bind(buttons.RANKING, results.leaderboard),
    )

    @app_commands.command(description=N_("Games, wins and memory on this server"))
    @app_commands.describe(player=N_("Whose stats, if not your own"))
    async def stats(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        await answer(interaction, results.show_stats, (player or interaction.user).id)

    @app_commands.command(description=N_("This server's best players"))
    @app_commands.choices(board=offer(BOARD_NAMES))
    @app_commands.describe(board=N_("The ratings, or the daily deal today or this month"))
    async def leaderboard(self, interaction: discord.Interaction, board: str | None = None) -> None:
        await answer(interaction, results.leaderboard, Ranking(board or Ranking.RATING))


setup = Results.install
