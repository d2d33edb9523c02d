"""A short soak. benchmarks/soak.py is the long one."""

import asyncio

import pytest

from harness.careless import TIMER_SECONDS
from harness.loopback.world import ANSWER_SECONDS, ApiError, World
from harness.loopback_scene import until
from harness.promises import judge_answer
from harness.soak import HEARD_SECONDS, Soak


async def troubles(soak):
    async def kills(*lives):
        for seconds in lives:
            await asyncio.sleep(seconds)
            await soak.kill()

    await kills(0.8, 0.8)
    await soak.until_in_play(*["games at a table"] * 3, "nights", "daily deals")
    await soak.drop_gateway(TIMER_SECONDS + 1.5)
    await kills(0.5, 0.3, 0.7)
    await soak.outage(3.5)
    await kills(0.5)


@pytest.mark.real_time
async def test_the_promises_hold_for_careless_people_under_every_trouble(host):
    soak = Soak(host, seed=1, tables=6, nights=1, dm_games=3)
    counts = await soak.run(troubles(soak))
    for played in ("games at a table", "nights", "private games", "daily deals", "lessons"):
        assert counts[f"{played} finished"] >= 1
    assert counts["clicks answered"] > 50


async def test_a_late_answer_fails_the_soak(host):
    gate = asyncio.Event()
    held = host.discord.fail("callback", gate=gate)

    async def hold_the_first_answer():
        await until(lambda: held.hits)
        await asyncio.sleep(ANSWER_SECONDS)
        gate.set()
        await asyncio.sleep(HEARD_SECONDS)

    with pytest.raises(AssertionError, match="a late answer to a command"):
        await Soak(host, seed=1, tables=1).run(hold_the_first_answer())


@pytest.mark.parametrize(("seconds", "fault"), [(2.9, None), (3.1, "a late answer"), (None, "no answer")])
async def test_a_deleted_message_excuses_only_an_answer_that_came_in_time(seconds, fault):
    now = [0]
    world = World(lambda: now[0])
    room = world.new_room()
    message = world.send(room.id, {"content": "Click me"}, [])
    click = world.new_interaction(world.new_person("Ala"), room, message)
    world.delete(message)
    if seconds:
        now[0] = seconds
        with pytest.raises(ApiError):
            world.respond(click.token, {"type": 7, "data": {"content": "Clicked"}}, [])
    assert judge_answer(click, met_trouble=True) == "clicks lost while down"
    if fault:
        with pytest.raises(AssertionError, match=fault):
            judge_answer(click, met_trouble=False)
    else:
        assert judge_answer(click, met_trouble=False) == "clicks answered on a deleted message"
