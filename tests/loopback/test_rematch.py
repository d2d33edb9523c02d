"""Rematch in a channel where something else has begun meanwhile."""

import pytest

from harness.rig import public


async def a_result(rig):
    await rig.begin()
    await rig.until_it_counts()
    await rig.leave(rig.members[1])
    return rig.table.the("rematch")


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("restart", [False, True])
async def test_beside_a_strangers_game_the_players_meet_in_one_thread(rig, begun, restart):
    ala, bartek, celina = rig.members[:3]
    result = await a_result(rig)
    await rig.slash(celina, "start", computers=1)
    if begun:
        await rig.press(celina, "begin")
    await rig.press(ala, "rematch", on=result)
    if restart:
        await rig.restart()
    answer = await rig.press(bartek, "rematch", on=result)
    again = await rig.press(ala, "rematch", on=result)
    (thread,) = [room for room in rig.world.rooms.values() if room.is_thread]
    assert all(f"<@{member.id}>" in public(thread).the("join").text for member in (ala, bartek))
    assert f"<#{thread.id}>" in answer.text
    assert "already have a seat" in again.text
    assert rig.state.user_ids == {celina.id}


async def test_it_joins_a_lobby_that_a_rival_opened_by_command(rig):
    ala, bartek = rig.members[:2]
    result = await a_result(rig)
    await rig.slash(bartek, "start")
    await rig.press(ala, "rematch", on=result)
    assert rig.state.user_ids == {ala.id, bartek.id}
