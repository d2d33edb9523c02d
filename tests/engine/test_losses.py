"""Messages, channels, people, the gateway and the disk, each going missing."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.storage.files import back_up
from harness.loopback import payloads
from harness.loopback.world import GUILD_ID
from harness.loopback_scene import assert_tidy_result, break_storage, public, until


@pytest.mark.parametrize("which", [[0], [1], [2], [0, 1, 2]])
async def test_a_deleted_table_message_is_back_by_half_time_and_in_order(scene, which):
    await scene.begin(3, variant="easy")
    before = scene.table.messages
    for index in which:
        scene.world.delete(before[index])
    await scene.wait(30)
    after = [message for message in scene.table.messages if message.components]
    assert [message.components for message in after] == [message.components for message in before]
    await scene.play()
    assert_tidy_result(scene, 3)


async def test_a_deleted_hourglass_and_deleted_dms(scene):
    await scene.hourglass(variant="easy")
    for message in (scene.table.the("card"), *scene.dms(scene.members[0])):
        scene.world.delete(message)
    await scene.wait(100)
    assert scene.dms(scene.members[0])[0].buttons("field")
    await scene.play(until=lambda table: table.offering("place"))
    mover = scene.mover
    scene.world.delete(scene.dms(mover)[0])
    await scene.press(mover, "place")
    assert scene.dms(mover)[0].faces("field").count("🔲") == 3


async def test_a_dismissed_private_board_is_let_go(scene):
    await scene.begin(roll="blue grey")
    scene.world.delete(await scene.press(scene.mover, "board"))
    await scene.flip("blue")
    await scene.press(scene.mover, "place")
    assert scene.calls(404) == ["token_edit"]
    assert len(scene.room.messages) == 2


async def test_an_old_copy_that_is_clicked_changes_nothing_and_goes(scene):
    await scene.begin()
    pool, click = scene.table.flip(0)
    stray = scene.world.send(scene.room.id, {"components": pool.components, "flags": pool.flags}, [])
    assert await scene.send_click(scene.mover, stray, click) is None
    assert scene.table.the("flip") is pool and set(scene.table.pool) == {"❓"}


@pytest.mark.parametrize("event", ["CHANNEL_DELETE", "THREAD_DELETE", "GUILD_DELETE", None])
async def test_a_deleted_channel_closes_its_game_and_others_go_on(scene, event):
    elsewhere = scene.room = scene.world.new_room()
    if event != "GUILD_DELETE":
        await scene.begin(variant="easy", turn_timer=600)
    doomed = scene.room = scene.world.new_room(type=11 if event == "THREAD_DELETE" else 0)
    await scene.restart()  # so that the library knows the new channels
    await scene.hourglass()
    del scene.world.rooms[doomed.id]
    if event:
        await scene.discord.dispatch(
            event, {"id": str(GUILD_ID)} if event == "GUILD_DELETE" else payloads.channel(doomed)
        )
        await until(lambda: not scene.bot.app.tables.in_channel(doomed.id))
    await scene.wait(1 if event else 100)
    assert not scene.cards_in_sight()
    assert await scene.database.read("SELECT * FROM games WHERE channel_id = ?", doomed.id) == []
    if event != "GUILD_DELETE":
        scene.room = elsewhere
        await scene.play()


async def test_a_player_gone_from_the_server_is_timed_out_and_the_rest_finish(scene):
    await scene.begin(3, variant="easy")
    gone = scene.members[2]
    scene.world.dm(gone.id).closed = True
    while not scene.table.having("rematch"):
        await scene.play(until=lambda table: table.having("rematch") or table.to_move == gone.id)
        await scene.wait(60)
    (line,) = [line for line in scene.table.the("rematch").text.splitlines() if f"<@{gone.id}> ·" in line]
    assert "💤 away" in line


@pytest.mark.parametrize("close_code", [4000, None], ids=["resumed", "session lost"])
async def test_nobody_loses_a_turn_while_the_gateway_is_down(scene, close_code):
    await scene.begin(variant="easy")
    mover, gate = scene.mover, asyncio.Event()
    held = scene.discord.fail("socket", gate=gate)
    await scene.discord.drop_gateway(close_code)
    await until(lambda: held.hits)
    await scene.wait(600)
    gate.set()
    await until(lambda: scene.bot.app.presence.since(GUILD_ID))
    await scene.wait(59)
    assert scene.mover is mover
    assert scene.discord.identifies == (1 if close_code else 2)
    await scene.play()
    assert_tidy_result(scene)


@pytest.mark.parametrize("how", ["full", "locked"])
async def test_a_move_that_cannot_be_saved_is_refused_whole(scene, how, caplog):
    await scene.begin(roll="blue grey")
    stored = await scene.database.read("SELECT snapshot, (SELECT count(*) FROM moves) FROM games")
    mend = await break_storage(scene, how)
    assert "nothing has changed" in (await scene.flip("blue")).text
    assert "nothing has changed" in (await scene.slash(scene.waiter, "leave")).text
    await scene.wait(200)
    assert how in caplog.text
    assert scene.table.pool == ["❓"] * 26
    assert await scene.database.read("SELECT snapshot, (SELECT count(*) FROM moves) FROM games") == stored
    assert await scene.database.read("SELECT * FROM results") == []
    await mend()
    await scene.wait(6)
    assert scene.state.game.turn == 1  # time in which no move could be saved was nobody's turn
    assert await scene.flip("blue") is None


@pytest.mark.parametrize("how", ["full", "locked"])
async def test_cards_go_on_time_even_if_nothing_can_be_saved(scene, how):
    await scene.hourglass()
    await scene.press(scene.members[0], "card")
    mend = await break_storage(scene, how)
    await scene.wait(100)
    assert not scene.cards_in_sight()
    await mend()
    await scene.wait(6)
    assert scene.table.having("flip")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE games SET snapshot = substr(snapshot, 1, 300) WHERE id = 1",
        "UPDATE games SET snapshot = x'ff00fe' WHERE id = 1",
        "UPDATE games SET snapshot = json_set(snapshot, '$.game.active', 7) WHERE id = 1",
        "UPDATE games SET snapshot_version = 77 WHERE id = 1",
    ],
)
async def test_one_unreadable_game_is_closed_and_the_others_go_on(scene, damage):
    await scene.hourglass()
    broken, scene.room = scene.room, scene.world.new_room()
    await scene.begin(variant="easy")
    await scene.database.write((damage, ()))
    await scene.restart()
    assert not scene.cards_in_sight()
    assert ["had to close it" in message.text for message in public(broken).messages] == [True]
    await scene.play()
    scene.room = broken
    await scene.lobby()
    assert await scene.database.read("SELECT status FROM games") == [
        ("unreadable",),
        ("finished",),
        ("open",),
    ]


@pytest.mark.parametrize("damage", ["UPDATE ledgers SET ledger = '{'", "UPDATE moves SET move = 'dance'"])
async def test_a_damaged_ledger_or_log_does_not_lose_the_game(scene, damage):
    await scene.begin(variant="easy")
    await scene.switch_off()
    with closing(sqlite3.connect(scene.settings.database)) as connection, connection:
        connection.execute(damage)
    await scene.switch_on()
    for stray in scene.table.messages[:-2]:
        scene.world.delete(stray)
    await scene.play()
    assert scene.table.the("rematch").files


async def test_a_bot_started_on_a_backup_resumes_and_redraws(scene, tmp_path):
    await scene.begin(roll="blue grey", variant="easy")
    back_up(scene.settings.database, tmp_path / "copy.db")
    mover = scene.mover
    await scene.flip("blue")
    await scene.press(mover, "place")
    await scene.switch_off()
    (tmp_path / "copy.db").replace(scene.settings.database)
    await scene.switch_on()
    assert scene.table.pool == ["❓"] * 26
    assert scene.dms(mover)[0].faces("field") == ["🔲"] * 4
    scene.dice.roll = None
    await scene.play()
    assert_tidy_result(scene)
