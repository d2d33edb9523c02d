"""Every wait for a message ends, so that nobody is left holding their lock."""

import asyncio

import aiohttp

from bot.delivery.reconciler import LONGEST_SHOW_SECONDS
from bot.delivery.wire import WIRE_SECONDS
from harness.loopback_scene import until


async def test_a_stop_during_a_slow_answer_to_asking_again_locks_nobody_out(scene, ala):
    await ala.begin("daily")
    question, gate = await ala.slash("stop"), asyncio.Event()
    slow = scene.discord.fail("callback", gate=gate, holding="goes on")
    await scene.discord.slash(ala.person, ala.dm, "daily")
    await until(lambda: slow.hits)
    await scene.discord.click(ala.person, question, question.button("stop"))
    await until(lambda: scene.bot.app.locks.named(ala.id)._waiters)
    gate.set()
    await scene.settle()
    assert not list(scene.bot.app.tables)
    await ala.begin("learn")
    assert "🎓" in ala.table.the("flip").text
    assert not any("Daily deal" in message.text for message in ala.table.having("flip"))


async def test_an_edit_by_token_that_hangs_is_given_up_and_made_again(scene):
    await scene.begin(roll="blue grey")
    await scene.flip("blue")
    await scene.press(scene.mover, "place")
    session = scene.bot.token_session
    assert session.timeout.total == WIRE_SECONDS
    session._timeout = aiohttp.ClientTimeout(total=0.2)
    hung = scene.discord.fail("token_edit", gate=asyncio.Event())
    await scene.flip("red")
    assert hung.hits
    assert "no match" in scene.table.order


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
