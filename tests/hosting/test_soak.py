"""A short soak. benchmarks/soak.py is the long one."""

import asyncio

from harness.soak import Soak


async def test_the_promises_hold_for_careless_people_under_every_trouble(host):
    soak = Soak(host, seed=1, tables=6)

    async def troubles():
        for trouble in (
            soak.kill,
            lambda: soak.outage(4),
            soak.kill,
            lambda: soak.drop_gateway(1),
            soak.kill,
        ):
            await asyncio.sleep(1.5)
            await trouble()
        await asyncio.sleep(1.5)

    counts = await soak.run(troubles())
    assert counts["games finished"] >= 1
    assert counts["clicks answered"] > 50
