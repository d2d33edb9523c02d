"""A post whose answer was lost is found by its nonce, which Discord knows for a few minutes only."""

import asyncio

from bot.delivery.backoff import QUICK_RETRIES
from bot.delivery.reconciler import REPOST_EVERY_SECONDS
from harness.loopback.world import NONCE_SECONDS
from harness.loopback_scene import until


async def test_it_does_not_wait_behind_slow_deletions(scene):
    await scene.begin(variant="easy", turn_timer=600)
    ala, gate = scene.members[0], asyncio.Event()
    held_from = len(scene.discord.calls)
    slow = scene.discord.fail("delete", gate=gate)
    await scene.discord.slash(ala, scene.room, "table")
    await until(lambda: slow.hits)

    scene.time += REPOST_EVERY_SECONDS
    looked_for = asyncio.Event()
    scene.discord.fail("send", 503, after=True, times=1 + QUICK_RETRIES, holding=":flip:")
    scene.discord.fail("send", after=True, then=looked_for.set)
    await scene.discord.slash(ala, scene.room, "table")  # it is given up, and the old table stays
    await until(looked_for.is_set)
    assert "delete" not in scene.calls(since=held_from), "it waited for its turn among the deletions"

    scene.time += NONCE_SECONDS
    gate.set()
    await scene.settle()
    assert [bool(message.buttons("flip")) for message in scene.table.messages] == [True, False]
