"""A short soak. benchmarks/soak.py is the long one."""

import asyncio

from harness.careless import TIMER_SECONDS
from harness.forking import ForkingHost
from harness.process import open_host
from harness.soak import Soak


async def troubles(soak):
    async def kills(*lives):
        for seconds in lives:
            await asyncio.sleep(seconds)
            await soak.kill()

    await kills(0.8, 0.8)
    await soak.until_in_play(3)
    await soak.drop_gateway(TIMER_SECONDS + 1.5)
    await kills(0.5, 0.3, 0.7)
    await soak.outage(3.5)
    await kills(0.5)


async def test_the_promises_hold_for_careless_people_under_every_trouble(tmp_path):
    async with open_host(tmp_path, ForkingHost) as host:
        soak = Soak(host, seed=1, tables=6)
        counts = await soak.run(troubles(soak))
    assert counts["games finished"] >= 1
    assert counts["clicks answered"] > 50
