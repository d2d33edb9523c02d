"""The long soak. Any broken promise stops the run with its name."""

import asyncio
import time

from benchmarks.common import run, temporary_host
from harness.careless import TIMER_SECONDS
from harness.forking import ForkingHost
from harness.process import PSTRO
from harness.soak import Soak

TABLES, NIGHTS, DM_GAMES = 12, 2, 3
LIFE_SECONDS = 0.4  # on average, from connecting until the kill
KILLS_A_LULL = 40  # other troubles need a process that lives, and so does a turn that is to time out


async def troubles(soak, kills):
    rng = soak.rng
    for number in range(1, kills + 1):
        await asyncio.sleep(rng.expovariate(1 / LIFE_SECONDS))
        await soak.kill()
        if number % KILLS_A_LULL == 0:
            await asyncio.sleep(1)
            match number // KILLS_A_LULL % 3:
                case 0:
                    await asyncio.sleep(TIMER_SECONDS + 2)
                case 1:
                    await soak.outage(rng.uniform(3, TIMER_SECONDS + 2))
                case 2:
                    await soak.drop_gateway(rng.uniform(1, TIMER_SECONDS + 1))
            await asyncio.sleep(1)
        if number % 100 == 0:
            print(f"{number} kills, {soak.counts['clicks answered']} clicks answered", flush=True)


async def measure(kills, seed):
    async with temporary_host(PSTRO, kind=ForkingHost) as host:
        soak, started = Soak(host, seed, TABLES, NIGHTS, DM_GAMES), time.monotonic()
        try:
            counts = await soak.run(troubles(soak, kills))
        except AssertionError:
            print(*host.log.read_text().splitlines()[-40:], sep="\n")
            raise
        places = f"{TABLES} tables, {NIGHTS} nights and {DM_GAMES} DMs"
        print(f"Every promise held for {time.monotonic() - started:.0f} s at {places}:")
        for name, count in sorted(counts.items()):
            print(f"{count:8,} {name}")
        print(f"The slowest answer that met no trouble took {soak.slowest_answer:.2f} s.")


def main(kills=1000, seed=1):
    run(measure(kills, seed))
