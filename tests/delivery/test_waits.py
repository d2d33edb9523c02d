"""Every wait for a message ends, so that nobody is left holding their lock."""

import asyncio

from bot.delivery.reconciler import LONGEST_SHOW_SECONDS
from harness.loopback_scene import until


async def test_a_stop_during_a_slow_answer_to_asking_again_locks_nobody_out(scene, ala):
    await ala.begin("daily")
    question, gate = await ala.slash("stop"), asyncio.Event()
    slow = scene.discord.fail("callback", gate=gate, holding="goes on")
    await scene.discord.slash(ala.person, ala.dm, "daily")
    await until(lambda: slow.hits)
    await scene.discord.click(ala.person, question, question.button("stop"))
    await until(lambda: not list(scene.bot.app.tables))
    gate.set()
    await scene.settle()
    await ala.begin("learn")
    assert "🎓" in ala.table.the("flip").text
    assert not any("Daily deal" in message.text for message in ala.table.having("flip"))


async def test_a_table_that_discord_never_takes_is_waited_for_a_minute(scene):
    await scene.begin()
    stuck = scene.discord.fail("send", gate=asyncio.Event())
    asked = await scene.discord.slash(scene.members[0], scene.room, "table")
    await until(lambda: stuck.hits)
    scene.time += 2
    scene.clock.ring_due()
    await until(lambda: asked.kind)
    scene.time += LONGEST_SHOW_SECONDS
    scene.clock.ring_due()
    await until(lambda: asked.private)
    assert "not taking my messages" in asked.private[0].text
    stuck.gate.set()
    await scene.settle()
    await scene.play()
