"""The real process with seeded luck: each channel's id seeds its games. `unpaced` also lifts the pacer."""

import sys
from random import Random

from bot import cli
from bot.delivery import pacer
from bot.table.kinds import BaseKind

BaseKind.rng_for = lambda kind, occasion, _system: Random(f"{kind.venue.channel_id}:{occasion}")
if "unpaced" in sys.argv:
    sys.argv.remove("unpaced")
    pacer.PERMITS = 10**4
sys.exit(cli.main(sys.argv[1:]))
