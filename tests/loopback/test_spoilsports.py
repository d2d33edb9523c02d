"""One person cannot stall another's game, void a result or farm a rating."""

import asyncio
from math import inf

import pytest

from bot.table.deadlines import LOBBY_LONGEST_SECONDS
from harness.loopback.world import NEEDED
from harness.reading import Player
from harness.rig import assert_tidy_result, until

MANAGE_MESSAGES = 1 << 13


async def stop(rig, member):
    question = await rig.slash(member, "stop")
    await rig.press(member, "stop", on=question)
    return question.text


@pytest.mark.parametrize("at_once", [False, True])
async def test_a_person_has_five_games_at_most(rig, at_once):
    ala, rooms, interactions = rig.members[0], [rig.world.new_room() for _ in range(12)], []
    for room in rooms:
        interactions.append(await rig.discord.slash(ala, room, "start", computers=1))
        if not at_once:
            await rig.outcome(interactions[-1])
    answers = [await rig.outcome(interaction) for interaction in interactions]
    assert sum(bool(answer and "five games" in answer.text) for answer in answers) == 7
    await rig.slash(rig.members[1], "start")
    assert "five games" in (await rig.press(ala, "join")).text
    await rig.outcome(await rig.discord.slash(ala, rooms[answers.index(None)], "leave"))
    assert await rig.press(ala, "join") is None


async def test_one_persons_dms_hold_one_permit_however_many_games_they_have(rig):
    ala, gate = rig.members[0], asyncio.Event()
    lobbies = []
    for _ in range(5):
        rig.room = rig.world.new_room()
        await rig.lobby(1, computers=1)
        lobbies.append(rig.table.the("begin"))
    held = rig.discord.fail("send", gate=gate, times=inf, holding=str(rig.world.dm(ala.id).id))
    permits = rig.bot.app.delivery.pacer._permits
    free = len(permits)
    for lobby in lobbies:
        await (await rig.discord.click(ala, lobby, lobby.button("begin"))).answered
    await until(lambda: held.hits)
    await (await rig.discord.slash(rig.members[1], rig.room, "stats")).answered
    assert (held.hits, len(permits)) == (1, free - 1)
    gate.set()
    await rig.settle()
    assert len(rig.cards_in_sight()) == 5


@pytest.mark.parametrize("pest", [1, 2], ids=["seated", "no seat"])
async def test_a_flood_of_reposts_costs_the_players_no_click(rig, pest):
    await rig.begin(variant="easy")
    player, began, since = Player(0), rig.time, len(rig.discord.calls)
    for _ in range(40):
        answer = await rig.slash(rig.members[pest], "table")
        assert pest == 1 or "Only this game's players" in answer.text
        if click := player.next_click(rig.table):
            assert await rig.send_click(rig.mover, *click[1:]) is None
        await rig.wait(2)
    posted = rig.calls(since=since).count("send")
    assert 0 < posted <= 2 * ((rig.time - began) // 15 + 2) if pest == 1 else posted == 0


async def test_the_old_table_works_until_the_new_one_is_up(rig):
    await rig.begin(roll="blue grey")
    gate, mover, click = asyncio.Event(), rig.mover, rig.table.flip(rig.slot_of("blue"))
    held = rig.discord.fail("send", gate=gate)
    repost = await rig.discord.slash(rig.waiter, rig.room, "table")
    await until(lambda: held.hits)
    assert not (await (await rig.discord.click(mover, *click)).answered).private
    gate.set()
    await rig.outcome(repost)
    assert ("🔵" in rig.table.pool, len(rig.table.messages)) == (True, 2)


async def test_a_repost_that_fails_leaves_the_old_table_in_use(rig):
    await rig.begin(variant="easy")
    rig.discord.fail("send", 403, 50013)
    assert "does not let me post" in (await rig.slash(rig.members[0], "table")).text
    await rig.play()
    assert_tidy_result(rig)


@pytest.mark.parametrize("permissions", [NEEDED, NEEDED | MANAGE_MESSAGES], ids=["host", "seated moderator"])
async def test_one_player_cannot_stop_a_game_that_counts(rig, permissions):
    rig.members[0] = rig.world.new_person("Ala", permissions=permissions)
    await rig.begin(variant="easy")
    await rig.play(until=lambda _: rig.state.game.turn > 4)
    assert "Noted" in await stop(rig, rig.members[0])
    await rig.play()
    assert await rig.database.read("SELECT games FROM ratings") == [(1,), (1,)]


@pytest.mark.parametrize("who", ["everyone", "moderator"])
async def test_everyone_together_or_an_outside_moderator_can_stop_it(rig, who):
    await rig.begin()
    await rig.until_it_counts()
    moderator = rig.world.new_person("Mod", permissions=NEEDED | MANAGE_MESSAGES)
    answers = [await stop(rig, each) for each in (rig.members[:2] if who == "everyone" else [moderator])]
    assert "was stopped" in answers[-1]
    assert await rig.database.read("SELECT * FROM games") == []


@pytest.mark.parametrize("way_out", ["leave", "forget"])
async def test_a_loser_who_walks_out_leaves_the_rival_the_win(rig, way_out):
    await rig.begin()
    await rig.until_it_counts()
    ala, bartek = rig.members[:2]
    await (
        rig.leave(ala) if way_out == "leave" else rig.press(ala, "forget", on=await rig.slash(ala, "forget"))
    )
    assert await rig.database.read("SELECT games, wins FROM ratings WHERE user_id = ?", bartek.id) == [(1, 1)]


@pytest.mark.parametrize("when", ["hourglass", "begin"])
async def test_a_second_account_that_leaves_at_once_earns_nobody_a_rating(rig, when):
    for _ in range(3):
        await getattr(rig, when)()
        await rig.leave(rig.members[1])
        assert "no result" in rig.table.messages[-1].text
    assert await rig.database.read("SELECT user_id FROM ratings UNION SELECT user_id FROM results") == []


async def test_joining_and_leaving_cannot_hold_a_channel(rig):
    await rig.lobby(1)
    opened, verbs = rig.time, iter(["join", "leave"] * 20)
    while rig.table.having("join"):
        await rig.press(rig.members[1], next(verbs))
        await rig.wait(540)
    assert 1080 < rig.time - opened <= LOBBY_LONGEST_SECONDS + 540


async def test_a_mover_who_keeps_pressing_buttons_still_runs_out_of_time(rig):
    await rig.begin()
    mover = rig.mover
    for _ in range(13):
        await rig.press(mover, "board")
        await rig.slash(mover, "table")
        await rig.wait(5)
    assert rig.mover is not mover


async def test_forgetting_costs_no_more_on_a_host_with_many_games_of_others(rig):
    async def steps_to_forget(member):
        steps = []
        question = await rig.slash(member, "forget")
        await rig.database._writer.set_progress_handler(lambda: steps.append(1), 10)
        await rig.press(member, "forget", on=question)
        await rig.database._writer.set_progress_handler(None, 10)
        assert "nothing stored" in question.text
        return len(steps)

    await rig.begin(variant="easy")
    await rig.play()
    few = await steps_to_forget(rig.members[0])
    async with rig.database.transaction() as connection:
        await connection.execute(
            "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)"
            " INSERT INTO games (id, guild_id, channel_id, status, snapshot_version, snapshot)"
            " SELECT i, 1, 1, 'finished', 2, '{}' FROM n"
        )
        others = "FROM games WHERE id > 1"
        await connection.execute(f"INSERT INTO seats SELECT id, id {others}")
        await connection.execute(f"INSERT INTO results SELECT 1, id, id, 0, 0, 0, 0 {others}")
        await connection.execute(f"INSERT INTO ratings SELECT 1, id, 25, 8, 1000, 1, 0 {others}")
        await connection.execute(f"INSERT INTO tallies SELECT 1, id, 'all', 1, 0, 0, 0, 0, 0 {others}")
    assert 0 < await steps_to_forget(rig.members[1]) <= 2 * few
