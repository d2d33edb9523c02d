"""A request to stop is seen while it is open, and nobody stops their way out of a loss (H15)."""

from dataclasses import replace

import pytest

from harness.loopback_scene import public
from harness.night import SceneNight
from tests.storage.restores import put_back, take_backup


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
        assert "behind someone who is away" in await stop(scene, member)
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
    assert "Once you have all had a turn" in await stop(scene, scene.members[0])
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


@pytest.mark.parametrize(("leader", "losers"), [(2, [0, 1]), (0, [])])
async def test_two_cannot_agree_their_way_out_of_losing_to_someone_who_is_away(scene, leader, losers):
    await scene.begin(3, roll="blue grey")
    await until_away(scene, scene.members[2])
    await scene.put_ahead(leader)
    for member in scene.members[:2]:
        await stop(scene, member)
    assert "everyone present agreed" in scene.table.messages[-1].text
    assert await ratings(scene) == {scene.members[seat].id: 927 for seat in losers}


@pytest.mark.parametrize(("opener", "behind"), [(0, True), (1, False), (2, False)])
async def test_a_waiting_game_does_not_give_way_to_someone_who_is_losing_it(scene, opener, behind):
    scene.room = scene.world.new_room(type=11)
    await scene.begin()
    await scene.wait(250)
    await scene.put_ahead(1)
    answer = await scene.slash(scene.members[opener], "start")
    assert "is waiting for you" in answer.text if behind else answer is None
    assert bool(scene.table.having("join")) != behind and await ratings(scene) == {}


@pytest.mark.parametrize("kept", [0, 3])
async def test_kept_multis_count_towards_who_is_behind(scene, kept):
    await scene.begin(1, computers=1)
    await scene.until_it_counts()
    await scene.put_ahead(1)
    async with scene.bot.app.tables.in_channel(scene.room.id).change() as draft:
        own, other = draft.game.seats
        draft.state = replace(draft.state, game=replace(draft.game, seats=(replace(own, kept=kept), other)))
    await stop(scene, scene.members[0])
    assert bool(await records(scene)) == (not kept)


@pytest.mark.parametrize("leaver", [2, 0], ids=["the last who had not voted", "a voter"])
async def test_the_votes_are_counted_again_when_someone_leaves(scene, leaver):
    await scene.begin(3, turn_timer=600)
    await scene.until_it_counts()
    for member in scene.members[:2]:
        await stop(scene, member)
    await scene.leave(scene.members[leaver])
    shown = " ".join(message.text for message in scene.table.messages)
    assert ("everyone agreed" if leaver else f"In favour: <@{scene.members[1].id}>\n") in shown


async def test_two_leavers_each_lose_as_much_as_one_would(scene):
    await scene.begin(3, turn_timer=600)
    await scene.until_it_counts()
    for member in scene.members[1:3]:
        await scene.leave(member)
    assert sorted((await ratings(scene)).values()) == [927, 927, 1138]


async def test_leaving_before_it_counts_stays_free_when_it_is_stopped_later(scene):
    await scene.begin(3, turn_timer=600)
    await scene.leave(scene.members[2])
    await scene.until_it_counts()
    for member in scene.members[:2]:
        await stop(scene, member)
    assert not list(scene.bot.app.tables) and await records(scene) == {}


async def test_a_game_that_a_restore_closes_is_nobodys_loss(scene):
    backup = take_backup(scene)
    await scene.begin(3, turn_timer=600)
    await scene.until_it_counts()
    await scene.leave(scene.members[2])
    await put_back(scene, backup)
    closed = scene.table.messages[-1].text
    assert "backup" in closed and "loss" not in closed and await records(scene) == {}
