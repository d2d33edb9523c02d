"""The bot's CPU time for each click, over whole four-player games from /pstro start to the result."""

import asyncio

from benchmarks.common import UNPACED, cpu_seconds, quiet, run, seeded_party, temporary_host

THINKING_SECONDS = 0.4  # before each click, so that no edit is saved by being overtaken


async def play(party):
    """Returns the number of clicks and commands."""
    clicks = 0
    await asyncio.sleep(party.player.rng.random() * THINKING_SECONDS)
    while await party.step():
        clicks += 1
        await asyncio.sleep(THINKING_SECONDS)
    return clicks


async def measure(games):
    async with temporary_host(command=UNPACED) as host:
        await host.start()
        await quiet(host.discord, 1)
        host.discord.calls.clear()
        before = cpu_seconds(host.process.pid)
        parties = [seeded_party(host.discord, seed, 4, memory=0.5, turn_timer=600) for seed in range(games)]
        clicks = sum(await asyncio.gather(*map(play, parties)))
        await quiet(host.discord, 1)
        seconds = cpu_seconds(host.process.pid) - before
        requests = len(host.discord.calls)
    print(f"{clicks} clicks: {seconds / clicks * 1e3:.2f} ms and {requests / clicks:.2f} requests each")


def main(games=40):
    run(measure(games))
