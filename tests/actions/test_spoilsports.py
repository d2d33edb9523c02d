"""One person cannot stall another's game, void a result or farm a rating."""

import asyncio
import sqlite3
from math import inf

import pytest

from bot.table.time_limits import LOBBY_LONGEST_SECONDS
from harness.loopback.world import NEEDED
from harness.loopback_scene import assert_tidy_result, until
from harness.reading import Player

MANAGE_MESSAGES = 1 << 13


async def stop(scene, member):
    question = await scene.slash(member, "stop")
    await scene.press(member, "stop", on=question)
    return question.text


@pytest.mark.parametrize("at_once", [False, True])
async def test_a_person_has_five_games_at_most(scene, at_once):
    ala, rooms, interactions = scene.members[0], [scene.world.new_room() for _ in range(12)], []
    for room in rooms:
        interactions.append(await scene.discord.slash(ala, room, "start", computers=1))
        if not at_once:
            await scene.outcome(interactions[-1])
    answers = [await scene.outcome(interaction) for interaction in interactions]
    assert sum(bool(answer and "five games" in answer.text) for answer in answers) == 7
    await scene.slash(scene.members[1], "start")
    assert "five games" in (await scene.press(ala, "join")).text
    await scene.outcome(await scene.discord.slash(ala, rooms[answers.index(None)], "leave"))
    assert await scene.press(ala, "join") is None


async def test_one_persons_dms_hold_one_permit_however_many_games_they_have(scene):
    ala, gate = scene.members[0], asyncio.Event()
    lobbies = []
    for _ in range(5):
        scene.room = scene.world.new_room()
        await scene.lobby(1, computers=1)
        lobbies.append(scene.table.the("begin"))
    held = scene.discord.fail("send", gate=gate, times=inf, holding=str(scene.world.dm(ala.id).id))
    permits = scene.bot.app.delivery.pacer._permits
    free = len(permits)
    for lobby in lobbies:
        await (await scene.discord.click(ala, lobby, lobby.button("begin"))).answered
    await until(lambda: held.hits)
    await (await scene.discord.slash(scene.members[1], scene.room, "stats")).answered
    assert (held.hits, len(permits)) == (1, free - 1)
    gate.set()
    await scene.settle()
    assert len(scene.cards_in_sight()) == 5


@pytest.mark.parametrize("pest", [1, 2], ids=["seated", "no seat"])
async def test_a_flood_of_reposts_costs_the_players_no_click(scene, pest):
    await scene.begin(variant="easy")
    player, began, since = Player(0), scene.time, len(scene.discord.calls)
    for _ in range(40):
        answer = await scene.slash(scene.members[pest], "table")
        assert pest == 1 or "Only this game's players" in answer.text
        if click := player.next_click(scene.table):
            assert await scene.send_click(scene.mover, *click[1:]) is None
        await scene.wait(2)
    posted = scene.calls(since=since).count("send")
    assert 0 < posted <= 2 * ((scene.time - began) // 15 + 2) if pest == 1 else posted == 0


async def test_the_old_table_works_until_the_new_one_is_up(scene):
    await scene.begin(roll="blue grey")
    gate, mover, click = asyncio.Event(), scene.mover, scene.table.flip(scene.slot_of("blue"))
    held = scene.discord.fail("send", gate=gate)
    repost = await scene.discord.slash(scene.waiter, scene.room, "table")
    await until(lambda: held.hits)
    assert not (await (await scene.discord.click(mover, *click)).answered).private
    gate.set()
    await scene.outcome(repost)
    assert ("🔵" in scene.table.pool, len(scene.table.messages)) == (True, 2)


async def test_a_repost_that_fails_leaves_the_old_table_in_use(scene):
    await scene.begin(variant="easy")
    scene.discord.fail("send", 403, 50013)
    assert "does not let me post" in (await scene.slash(scene.members[0], "table")).text
    await scene.play()
    assert_tidy_result(scene)


@pytest.mark.parametrize("permissions", [NEEDED, NEEDED | MANAGE_MESSAGES], ids=["host", "seated moderator"])
async def test_one_player_cannot_stop_a_game_that_counts(scene, permissions):
    scene.members[0] = scene.world.new_person("Ala", permissions=permissions)
    await scene.begin(variant="easy")
    await scene.play(until=lambda _: scene.state.game.turn > 4)
    assert "Noted" in await stop(scene, scene.members[0])
    await scene.play()
    assert await scene.database.read("SELECT games FROM ratings") == [(1,), (1,)]


@pytest.mark.parametrize("who", ["everyone", "moderator"])
async def test_everyone_together_or_an_outside_moderator_can_stop_it(scene, who):
    await scene.begin()
    await scene.until_it_counts()
    moderator = scene.world.new_person("Mod", permissions=NEEDED | MANAGE_MESSAGES)
    answers = [await stop(scene, each) for each in (scene.members[:2] if who == "everyone" else [moderator])]
    assert "was stopped" in answers[-1]
    assert await scene.database.read("SELECT * FROM games") == []


@pytest.mark.parametrize("way_out", ["leave", "forget"])
async def test_a_loser_who_walks_out_leaves_the_rival_the_win(scene, way_out):
    await scene.begin()
    await scene.until_it_counts()
    ala, bartek = scene.members[:2]
    await (
        scene.leave(ala)
        if way_out == "leave"
        else scene.press(ala, "forget", on=await scene.slash(ala, "forget"))
    )
    assert await scene.database.read("SELECT games, wins FROM ratings WHERE user_id = ?", bartek.id) == [
        (1, 1)
    ]


@pytest.mark.parametrize("when", ["hourglass", "begin"])
async def test_a_second_account_that_leaves_at_once_earns_nobody_a_rating(scene, when):
    for _ in range(3):
        await getattr(scene, when)()
        await scene.leave(scene.members[1])
        assert "no result" in scene.table.messages[-1].text
    assert await scene.database.read("SELECT user_id FROM ratings UNION SELECT user_id FROM results") == []


async def test_joining_and_leaving_cannot_hold_a_channel(scene):
    await scene.lobby(1)
    opened, verbs = scene.time, iter(["join", "leave"] * 20)
    while scene.table.having("join"):
        await scene.press(scene.members[1], next(verbs))
        await scene.wait(540)
    assert 1080 < scene.time - opened <= LOBBY_LONGEST_SECONDS + 540


async def test_a_mover_who_keeps_pressing_buttons_still_runs_out_of_time(scene):
    await scene.begin()
    mover = scene.mover
    for _ in range(13):
        await scene.press(mover, "board")
        await scene.slash(mover, "table")
        await scene.wait(5)
    assert scene.mover is not mover


async def test_forgetting_costs_no_more_on_a_host_with_many_games_of_others(scene):
    async def steps_to_forget(member):
        steps = []
        question = await scene.slash(member, "forget")
        await scene.database._writer.set_progress_handler(lambda: steps.append(1), 10)
        await scene.press(member, "forget", on=question)
        await scene.database._writer.set_progress_handler(None, 10)
        assert "nothing stored" in question.text
        return len(steps)

    await scene.begin(variant="easy")
    await scene.play()
    few = await steps_to_forget(scene.members[0])
    others = "FROM games WHERE id > 1"
    await scene.database.run(
        sqlite3.Connection.executescript,
        f"""WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
        INSERT INTO games (id, guild_id, channel_id, status, snapshot_version, snapshot)
            SELECT i, 1, 1, 'finished', 2, '{{}}' FROM n;
        INSERT INTO seats SELECT id, id, 1 {others};
        INSERT INTO results SELECT 1, id, id, 0, 0, 0, 0 {others};
        INSERT INTO ratings SELECT 1, id, 25, 8, 1000, 1, 0 {others};
        INSERT INTO tallies SELECT 1, id, 'all', 1, 0, 0, 0, 0, 0 {others}""",
    )
    assert 0 < await steps_to_forget(scene.members[1]) <= 2 * few
