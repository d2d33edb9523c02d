"""The real process with seeded luck: each channel's id seeds its games. `unpaced` also lifts the pacer,
and never says that it is too busy.

BENCH_CLOCK_AHEAD sets its time of day forward by so many seconds.
"""

import os
import sys
from datetime import UTC, datetime, timedelta
from random import Random

import discord

from bot import cli
from bot.delivery import crowding, pacer
from bot.table.kinds import BaseKind

BaseKind.rng_for = lambda kind, occasion, _system: Random(f"{kind.venue.channel_id}:{occasion}")
if "unpaced" in sys.argv:
    sys.argv.remove("unpaced")
    pacer.PERMITS = crowding.MOST_FOR_GAMES = 10**4
if ahead := timedelta(seconds=float(os.environ.get("BENCH_CLOCK_AHEAD", 0))):
    discord.utils.utcnow = lambda: datetime.now(UTC) + ahead
sys.exit(cli.main(sys.argv[1:]))
