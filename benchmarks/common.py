import asyncio
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import uvloop

from harness.live import open_host

# For setting scenes and for playing games in bulk, never for a figure about speed or limits.
UNPACED = (
    sys.executable,
    "-c",
    "import sys, bot.cli, bot.delivery.pacer as pacer;pacer.PERMITS = 10**4; sys.exit(bot.cli.main())",
)

run = uvloop.run


@asynccontextmanager
async def temporary_host(**options):
    # Beside the checkout rather than in /tmp, which is often memory, where a sync would cost nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path(__file__).parents[1]) as folder:
        async with open_host(Path(folder), **options) as host:
            host.discord.keep_bodies = False
            yield host


async def quiet(discord, seconds):
    """Until the bot has asked nothing for this long."""
    calls = None
    while calls != len(discord.calls):
        calls = len(discord.calls)
        await asyncio.sleep(seconds)


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def megabytes(host):
    return psutil.Process(host.process.pid).memory_info().rss / 1e6


def cpu_seconds(pid=None):
    return sum(psutil.Process(pid).cpu_times()[:2])
