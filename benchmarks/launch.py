"""The real process with seeded luck: each channel's id seeds its games.

With `unpaced` it also ignores Discord's global limit, and is never too busy.
"""

import sys
from random import Random

from bot.delivery import crowding, pacer
from bot.table.kinds import BaseKind
from harness import clock_ahead

BaseKind.rng_for = lambda kind, occasion, _system: Random(f"{kind.venue.channel_id}:{occasion}")
if "unpaced" in sys.argv:
    sys.argv.remove("unpaced")
    pacer.PERMITS = crowding.MOST_PACED = crowding.MOST_BY_TOKEN = 10**4
clock_ahead.main()
