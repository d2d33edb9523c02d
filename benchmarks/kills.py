"""200 seeded SIGKILLs. Any broken promise stops the run with its name."""

import itertools
from collections import Counter

from benchmarks.common import run, temporary_host
from harness.kills import MOMENTS, KilledGame


async def measure(wanted):
    async with temporary_host() as host:
        await host.start()
        kills = Counter()
        for seed, moment in enumerate(itertools.cycle(MOMENTS)):
            game = KilledGame(host, moment, seed)
            await game.play()
            kills[moment] += game.kills
            if kills.total() >= wanted:
                break
        print(f"{kills.total()} kills in {seed + 1} games, and every game finished whole: {dict(kills)}")


def main(kills=200):
    run(measure(kills))
