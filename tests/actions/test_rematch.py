"""Rematch in a channel where something else has begun meanwhile."""

import pytest

from bot.storage.usage import read_usage
from harness.loopback_scene import public


async def a_result(scene):
    await scene.begin()
    await scene.until_it_counts()
    await scene.leave(scene.members[1])
    return scene.table.the("rematch")


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("restart", [False, True])
async def test_beside_a_strangers_game_the_players_meet_in_one_thread(scene, begun, restart):
    ala, bartek, celina = scene.members[:3]
    result = await a_result(scene)
    await scene.slash(celina, "start", computers=1)
    if begun:
        await scene.press(celina, "begin")
    await scene.press(ala, "rematch", on=result)
    if restart:
        await scene.restart()
    answer = await scene.press(bartek, "rematch", on=result)
    again = await scene.press(ala, "rematch", on=result)
    (thread,) = [room for room in scene.world.rooms.values() if room.is_thread]
    assert all(f"<@{member.id}>" in public(thread).the("join").text for member in (ala, bartek))
    assert f"<#{thread.id}>" in answer.text
    assert "already have a seat" in again.text
    assert scene.state.user_ids == {celina.id}


async def test_it_joins_a_lobby_that_a_rival_opened_by_command(scene):
    ala, bartek = scene.members[:2]
    result = await a_result(scene)
    await scene.slash(bartek, "start")
    await scene.press(ala, "rematch", on=result)
    assert scene.state.user_ids == {ala.id, bartek.id}


async def test_usage_does_not_count_an_earlier_winner_who_sits_it_out(scene):
    ala, bartek, _celina = scene.members[:3]
    await scene.begin(3)
    await scene.until_it_counts()
    for loser in (ala, bartek):
        await scene.leave(loser)
    await scene.wait(24 * 3600)
    await scene.press(ala, "rematch")
    await scene.press(bartek, "join")
    await scene.press(ala, "begin")
    await scene.get_ready(2)
    await scene.until_it_counts()
    await scene.leave(ala)
    days, total = read_usage(scene.settings.database, "2000-01-01")
    assert ([day.people for day in days.values()], total.people) == ([3, 2], 3)
