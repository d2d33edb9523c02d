"""A short soak. benchmarks/soak.py is the long one."""

import asyncio
from functools import partial

from harness.circle import TIMER_SECONDS
from harness.soak import Soak


async def test_the_promises_hold_for_careless_people_under_every_trouble(host):
    soak = Soak(host, seed=1, tables=6)
    longer_than_a_turn = partial(soak.drop_gateway, TIMER_SECONDS + 1)

    async def troubles():
        for trouble in (soak.kill, soak.kill, longer_than_a_turn, partial(soak.outage, 3.5), soak.kill):
            await asyncio.sleep(1.3)
            await trouble()

    counts = await soak.run(troubles())
    assert counts["games finished"] >= 1
    assert counts["clicks answered"] > 50
