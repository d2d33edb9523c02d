"""The last result's buttons, which stand just above the next game's pool."""

import pytest

from bot.table.kinds import PrivateGame
from harness.solo import Solo


async def second_game(scene, ready=3, **options):
    """Ala and Bartek play again, with a newcomer. Gives the first game's result."""
    ala, bartek, newcomer = scene.members[:3]
    await scene.begin(variant="easy", **options)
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


@pytest.mark.parametrize("verb", ["review", "replay"])
async def test_its_neighbours_answer_everyone_but_the_mover(scene, verb):
    old = await second_game(scene)
    for _ in range(3):
        for member in scene.members[:3]:
            answer = await scene.press(member, verb, on=old)
            assert (answer is None) == (member is scene.mover)
        await scene.flip("blue")
        await scene.wait(70)


async def test_a_replay_that_is_open_goes_on_in_ones_own_turn(scene):
    old = await second_game(scene, ready=0)
    opened = {member.id: await scene.press(member, "replay", on=old) for member in scene.members[:3]}
    await scene.get_ready(3)
    private = opened[scene.mover.id]
    assert "The deal" in private.text
    await scene.press(scene.mover, "replay", "next", on=private)
    assert "The deal" not in private.text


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


async def test_on_a_server_the_mover_may_think_for_over_a_minute(scene):
    old = await second_game(scene, turn_timer=300)
    await scene.wait(100)
    assert await scene.press(scene.mover, "replay", on=old) is None


@pytest.mark.parametrize("who", ["mover", "waiter"])
async def test_it_resumes_a_paused_game(scene, who):
    old = await second_game(scene)
    mover = scene.mover
    member = mover if who == "mover" else next(each for each in scene.members if each is not mover)
    scene.discord.fail("send|edit", 403, 50013, times=1000, holding=str(scene.room.id))
    await scene.flip("blue")
    await scene.wait(100)
    assert scene.state.paused
    scene.discord.faults.clear()
    assert "was paused" in (await scene.press(member, "rematch", on=old)).text
    assert not scene.state.paused
    assert len(list(scene.bot.app.tables)) == 1


async def after_a_lesson(scene):
    pupil = Solo(scene, scene.members[0])
    await pupil.begin("learn")
    return pupil, await pupil.play()


async def test_it_moves_nothing_in_a_dm(scene):
    pupil, ending = await after_a_lesson(scene)
    await pupil.press("rematch", on=ending)
    assert await pupil.press("rematch", on=ending) is None, "a double tap"
    await pupil.confirm("stop", "stop")
    await pupil.slash("start", hourglass=120)
    await scene.wait(90)
    assert await pupil.press("rematch", on=ending) is None, "late in the hourglass"
    await pupil.press("ready")
    await pupil.play(until=lambda: pupil.state.game.active == 1)
    assert await pupil.press("rematch", on=ending) is None, "in the computer's turn"
    await pupil.play(until=lambda: pupil.state.game.active == 0)
    await scene.wait(30)
    before = set(pupil.dm.messages)
    for verb in ("rematch", "review", "replay"):
        assert await pupil.press(verb, on=ending) is None
    assert set(pupil.dm.messages) == before


@pytest.mark.parametrize("verb", ["rematch", "review", "replay"])
async def test_it_answers_in_a_dm_whose_game_has_been_put_down(scene, verb):
    pupil, ending = await after_a_lesson(scene)
    await pupil.begin("daily")
    assert await pupil.press(verb, on=ending) is None
    await scene.wait(61)
    assert await pupil.press(verb, on=ending)
    await scene.restart()
    assert await pupil.press(verb, on=ending)


async def test_a_slip_of_the_finger_does_not_share_a_daily_result(scene):
    player = Solo(scene, scene.members[0])
    await player.begin("daily")
    result = await player.play()
    await player.begin("learn")
    assert await player.press("share", on=result) is None


async def test_a_second_lesson_gives_way_to_it(scene):
    pupil, ending = await after_a_lesson(scene)
    await pupil.slash("learn")
    await pupil.press("rematch", on=ending)
    assert isinstance(pupil.state.kind, PrivateGame)
