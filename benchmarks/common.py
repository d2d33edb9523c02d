import asyncio
import sys
import tempfile
from collections import Counter
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import psutil
import uvloop

from harness.loopback.server import EXEMPT
from harness.process import Party, open_host

SEEDED = (sys.executable, "-m", "benchmarks.launch")
UNPACED = (
    *SEEDED,
    "unpaced",
)  # for setting scenes and playing in bulk, never for a figure about speed or limits

run = uvloop.run


@asynccontextmanager
async def temporary_host(command=SEEDED, **options):
    # Beside the checkout rather than in /tmp, which is often memory, where a sync would cost nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path(__file__).parents[1]) as folder:
        async with open_host(Path(folder), command=command, **options) as host:
            host.discord.keep_bodies = False
            yield host


def seeded_party(discord, seed, *arguments, **options):
    """Its channel's id, and so its deal and dice, follow from the seed."""
    party, rooms = Party(discord, seed, *arguments, **options), discord.world.rooms
    del rooms[party.room.id]
    party.room.id = 10**17 + Random(seed).getrandbits(50)
    rooms[party.room.id] = party.room
    return party


async def quiet(discord, seconds):
    """Until the bot has asked nothing for this long."""
    calls = None
    while calls != len(discord.calls):
        calls = len(discord.calls)
        await asyncio.sleep(seconds)


def is_busy(interaction):
    """Whether the bot answered that it is too busy."""
    return any("too busy" in answer.text for answer in interaction.private)


def ordinary_by_second(calls):
    """How many requests counted towards the global limit in each second."""
    return Counter(int(call.at) for call in calls if call.route not in EXEMPT)


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def megabytes(host):
    return psutil.Process(host.process.pid).memory_info().rss / 1e6


def cpu_seconds(pid=None):
    return sum(psutil.Process(pid).cpu_times()[:2])
