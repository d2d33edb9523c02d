"""The last result's Rematch, which stands just above the next game's pool."""

import pytest

from bot.table.kinds import PrivateGame
from harness.solo import Solo


async def second_game(scene, ready=3):
    """Ala and Bartek play again, with a newcomer. Gives the first game's result."""
    ala, bartek, newcomer = scene.members[:3]
    await scene.begin(variant="easy")
    await scene.play()
    old = scene.table.the("rematch")
    for member in (ala, bartek):
        await scene.press(member, "rematch", on=old)
    await scene.press(newcomer, "join")
    assert await scene.press(ala, "rematch", on=old), "in the lobby it is still answered"
    await scene.press(ala, "begin")
    await scene.get_ready(ready)
    return old


@pytest.mark.parametrize("ready", [0, 3])
async def test_it_opens_nothing_for_a_player_however_often_they_tap(scene, ready):
    old = await second_game(scene, ready)
    before = len(scene.world.rooms), set(scene.room.messages)
    for member in [scene.members[2], *[scene.members[0]] * 30]:
        assert await scene.press(member, "rematch", on=old) is None
    assert (len(scene.world.rooms), set(scene.room.messages)) == before


async def test_it_is_rate_limited_for_anyone_else(scene):
    old = await second_game(scene)
    answers = [(await scene.press(scene.members[4], "rematch", on=old)).text for _ in range(30)]
    assert "a lot at once" not in answers[0] and "a lot at once" in answers[-1]


async def test_it_opens_a_game_once_everyone_is_away(scene):
    old = await second_game(scene)
    while scene.state.present:
        await scene.wait(20)
    await scene.press(scene.members[0], "rematch", on=old)
    assert "has opened a game" in list(scene.room.messages.values())[-1].text


async def test_it_resumes_a_paused_game(scene):
    old = await second_game(scene)
    scene.discord.fail("send|edit", 403, 50013, times=1000, holding=str(scene.room.id))
    await scene.flip("blue")
    await scene.wait(100)
    assert scene.state.paused
    scene.discord.faults.clear()
    assert "was paused" in (await scene.press(scene.members[0], "rematch", on=old)).text
    assert not scene.state.paused
    assert len(list(scene.bot.app.tables)) == 1


async def after_a_lesson(scene):
    pupil = Solo(scene, scene.members[0])
    await pupil.begin("learn")
    return pupil, await pupil.play()


async def test_it_moves_nothing_in_a_dm(scene):
    pupil, ending = await after_a_lesson(scene)
    await pupil.press("rematch", on=ending)
    await pupil.press("ready")
    await scene.wait(30)
    before = set(pupil.dm.messages)
    assert await pupil.press("rematch", on=ending) is None
    assert set(pupil.dm.messages) == before


async def test_a_second_lesson_gives_way_to_it(scene):
    pupil, ending = await after_a_lesson(scene)
    await pupil.begin("learn")
    await pupil.press("rematch", on=ending)
    assert isinstance(pupil.state.kind, PrivateGame)
