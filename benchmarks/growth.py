"""The process's memory over 10,000 games, each with new people in a new channel."""

import asyncio

from benchmarks.common import UNPACED, megabytes, run, seeded_party, temporary_host


async def measure(games):
    async with temporary_host(command=UNPACED) as host:
        await host.start()
        world, seeds, played = host.discord.world, iter(range(games)), 0

        async def keep_playing():
            nonlocal played
            for seed in seeds:
                party = seeded_party(host.discord, seed, variant="easy")
                await party.play()
                played += 1
                if played % (games // 10) == 0:
                    print(f"after {played} games: {megabytes(host):.0f} MB", flush=True)
                    host.discord.calls.clear()
                    world.interactions = dict(list(world.interactions.items())[-5000:])

        await asyncio.gather(*(keep_playing() for _ in range(30)))
        await asyncio.sleep(2)
        assert host.read("SELECT status, count(*) FROM games GROUP BY status") == [("finished", games)]


def main(games=10_000):
    run(measure(games))
