"""A request to stop is seen while it is open, and nobody stops their way out of a loss (H15)."""

import pytest

from harness.loopback_scene import public
from harness.night import SceneNight


async def stop(scene, member):
    """Returns what they were asked."""
    question = await scene.slash(member, "stop")
    asked = question.text
    await scene.press(member, "stop", on=question)
    return asked


async def records(scene):
    rows = await scene.database.read(
        "SELECT user_id, games, wins FROM tallies WHERE category LIKE 'variant%'"
    )
    return {user_id: (games, wins) for user_id, games, wins in rows}


async def ratings(scene):
    return dict(await scene.database.read("SELECT user_id, points FROM ratings"))


async def until_away(scene, member):
    """The others miss, and this person lets their time run out."""
    scene.dice.roll = "blue grey"
    while scene.state.seat_of(member.id) in scene.state.present:
        if (
            scene.mover is member
            or scene.state.game.dice.colour != "blue"
            or scene.state.game.dice.luck != "grey"
        ):
            await scene.wait(61)
        else:
            await scene.flip("red")
            await scene.reveal()


async def test_a_request_shows_through_flips_and_a_restart_until_it_lapses(scene):
    await scene.begin(roll="blue grey", turn_timer=600)
    await scene.until_it_counts()
    ala, asked_at = scene.members[0], scene.time
    await stop(scene, ala)
    await scene.flip("red")
    assert "✋ Stop?" in scene.table.panel.text and "is red" in scene.table.panel.text
    assert f"In favour: <@{ala.id}>" in scene.table.the("flip").text
    await scene.reveal()
    await scene.restart(crash=True)
    await scene.wait(asked_at + 119 - scene.time)
    assert f"<@{ala.id}> asks for `/pstro stop`" in scene.table.panel.text
    await scene.wait(2)
    assert not any("✋" in message.text for message in scene.table.messages)


async def test_a_request_is_seen_during_the_hourglass(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    (thread,) = night.threads()
    await scene.press(night.host, "stop", on=await night.slash(night.host, "stop", thread))
    assert f"In favour: <@{night.host.id}>" in public(thread).the("card").text


async def test_an_agreed_stop_blames_nobody_and_costs_nothing(scene):
    await scene.begin()
    await scene.until_it_counts()
    await scene.put_ahead(0)
    for member in scene.members[:2]:
        assert "loss" not in await stop(scene, member)
    closed = scene.table.messages[-1].text
    assert "everyone agreed" in closed and "<@" not in closed
    assert await records(scene) == await ratings(scene) == {}


@pytest.mark.parametrize("behind", [True, False])
async def test_stopping_while_the_rival_is_away_dodges_no_loss_and_gains_nothing(scene, behind):
    ala, bartek = scene.members[:2]
    await scene.begin(roll="blue grey")
    await until_away(scene, bartek)
    await scene.put_ahead(int(behind))
    assert "If you are behind" in await stop(scene, ala)
    assert (f"loss for <@{ala.id}>" in scene.table.messages[-1].text) == behind
    assert await records(scene) == ({ala.id: (1, 0)} if behind else {})
    assert await ratings(scene) == ({ala.id: 927} if behind else {})


@pytest.mark.parametrize("where", ["server", "dm"])
@pytest.mark.parametrize("behind", [True, False])
async def test_nor_does_stopping_a_game_against_a_computer(scene, where, behind):
    ala = scene.members[0]
    if where == "dm":
        scene.room = scene.world.dm(ala.id)
        await scene.slash(ala, "start")
        await scene.press(ala, "ready")
    else:
        await scene.begin(1, computers=1)
    await scene.until_it_counts()
    await scene.put_ahead(int(behind))
    await stop(scene, ala)
    await scene.restart(crash=True)
    assert await records(scene) == ({ala.id: (1, 0)} if behind else {}) and not await ratings(scene)
    assert ("normal: 1 game, 0 wins" in (await scene.slash(ala, "stats")).text) == behind


async def test_stopping_before_it_counts_is_free(scene):
    await scene.begin(1, computers=1)
    await scene.put_ahead(1)
    assert "loss" not in await stop(scene, scene.members[0])
    assert await records(scene) == {}


@pytest.mark.parametrize("end", ["agreed", "abandoned", "deleted"])
async def test_a_leavers_loss_stands_though_the_game_gets_no_result(scene, end):
    ala, bartek, celina = scene.members[:3]
    await scene.begin(3)
    await scene.until_it_counts()
    await scene.leave(celina)
    if end == "agreed":
        for member in (ala, bartek):
            await stop(scene, member)
    else:
        if end == "deleted":
            del scene.world.rooms[scene.room.id]
        await scene.wait(1500)
    assert not list(scene.bot.app.tables)
    assert (await records(scene), await ratings(scene)) == ({celina.id: (1, 0)}, {celina.id: 927})
