"""The real process with seeded luck: each channel's id seeds its games. `unpaced` also lifts the pacer."""

import sys
from dataclasses import replace

from bot import cli
from bot.delivery import pacer
from bot.table.luck import SeededLuck
from bot.table.registry import TableRegistry

open_table = TableRegistry.open


async def open_seeded(self, setup, *arguments, **options):
    return await open_table(
        self, replace(setup, luck=SeededLuck(str(setup.venue.channel_id))), *arguments, **options
    )


TableRegistry.open = open_seeded
if "unpaced" in sys.argv:
    sys.argv.remove("unpaced")
    pacer.PERMITS = 10**4
sys.exit(cli.main(sys.argv[1:]))
