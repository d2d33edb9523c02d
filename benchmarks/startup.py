"""From starting the process to the gateway, on a large database: what checking it costs a restart."""

import time

from benchmarks.archive import fill
from benchmarks.common import UNPACED, run, temporary_host
from harness.process import Party


async def timed(label, action):
    began = time.perf_counter()
    outcome = await action
    print(f"{label}: {time.perf_counter() - began:.2f} s", flush=True)
    return outcome


async def measure(games, repeats):
    async with temporary_host(command=UNPACED) as host:
        await host.start()
        await Party(host.discord, 0, variant="hard").play()
        await host.stop()
        await timed("start, with one game stored", host.start())
        await host.stop()
        fill(host.database, games)
        print(f"{games} games, {host.database.stat().st_size / 1e6:.0f} MB, in the system's file cache")
        for seed in range(1, repeats + 1):
            await timed("start, after a stop", host.start())
            party = Party(host.discord, seed, variant="easy")
            await party.play(until=lambda party=party: party.table.having("place"))
            host.kill()
            await host.exited
            await timed("start, after a kill in mid-game", host.start())
            await host.stop()
        status, output = await timed("pstro check", host.run("check"))
        assert status == 0, output


def main(games=100_000, repeats=1):
    run(measure(games, repeats))
