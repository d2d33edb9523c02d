"""Messages, channels, people, the gateway and the disk, each going missing."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.storage.files import back_up
from harness.loopback import payloads
from harness.loopback.world import GUILD_ID
from harness.rig import assert_tidy_result, break_storage, public, until


@pytest.mark.parametrize("which", [[0], [1], [2], [0, 1, 2]])
async def test_a_deleted_table_message_is_back_by_half_time_and_in_order(rig, which):
    await rig.begin(3, variant="easy")
    before = rig.table.messages
    for index in which:
        rig.world.delete(before[index])
    await rig.wait(30)
    after = [message for message in rig.table.messages if message.components]
    assert [message.components for message in after] == [message.components for message in before]
    await rig.play()
    assert_tidy_result(rig, 3)


async def test_a_deleted_hourglass_and_deleted_dms(rig):
    await rig.hourglass(variant="easy")
    for message in (rig.table.the("card"), *rig.dms(rig.members[0])):
        rig.world.delete(message)
    await rig.wait(100)
    assert rig.dms(rig.members[0])[0].buttons("field")
    await rig.play(until=lambda table: table.offering("place"))
    mover = rig.mover
    rig.world.delete(rig.dms(mover)[0])
    await rig.press(mover, "place")
    assert rig.dms(mover)[0].faces("field").count("🔲") == 3


async def test_a_dismissed_private_board_is_let_go(rig):
    await rig.begin(roll="blue grey")
    rig.world.delete(await rig.press(rig.mover, "board"))
    await rig.flip("blue")
    await rig.press(rig.mover, "place")
    assert rig.calls(404) == ["token_edit"]
    assert len(rig.room.messages) == 2


async def test_an_old_copy_that_is_clicked_says_so_and_goes(rig):
    await rig.begin()
    pool, click = rig.table.flip(0)
    stray = rig.world.send(rig.room.id, {"components": pool.components, "flags": pool.flags}, [])
    assert "old copy" in (await rig.send_click(rig.mover, stray, click)).text
    assert rig.table.the("flip") is pool


@pytest.mark.parametrize("event", ["CHANNEL_DELETE", "THREAD_DELETE", "GUILD_DELETE", None])
async def test_a_deleted_channel_closes_its_game_and_others_go_on(rig, event):
    elsewhere = rig.room = rig.world.new_room()
    if event != "GUILD_DELETE":
        await rig.begin(variant="easy", turn_timer=600)
    doomed = rig.room = rig.world.new_room(type=11 if event == "THREAD_DELETE" else 0)
    await rig.restart()  # so that the library knows the new channels
    await rig.hourglass()
    del rig.world.rooms[doomed.id]
    if event:
        await rig.discord.dispatch(
            event, {"id": str(GUILD_ID)} if event == "GUILD_DELETE" else payloads.channel(doomed)
        )
        await until(lambda: not rig.bot.app.tables.in_channel(doomed.id))
    await rig.wait(1 if event else 100)
    assert not rig.cards_in_sight()
    assert await rig.database.read("SELECT * FROM games WHERE channel_id = ?", doomed.id) == []
    if event != "GUILD_DELETE":
        rig.room = elsewhere
        await rig.play()


async def test_a_player_gone_from_the_server_is_timed_out_and_the_rest_finish(rig):
    await rig.begin(3, variant="easy")
    gone = rig.members[2]
    rig.world.dm(gone.id).closed = True
    while not rig.table.having("rematch"):
        await rig.play(until=lambda table: table.having("rematch") or table.to_move == gone.id)
        await rig.wait(60)
    (line,) = [line for line in rig.table.the("rematch").text.splitlines() if f"<@{gone.id}> ·" in line]
    assert "💤 away" in line


@pytest.mark.parametrize("close_code", [4000, None], ids=["resumed", "session lost"])
async def test_nobody_loses_a_turn_while_the_gateway_is_down(rig, close_code):
    await rig.begin(variant="easy")
    mover, gate = rig.mover, asyncio.Event()
    held = rig.discord.fail("socket", gate=gate)
    await rig.discord.drop_gateway(close_code)
    await until(lambda: held.hits)
    await rig.wait(600)
    gate.set()
    await until(lambda: rig.bot.app.presence.since(GUILD_ID))
    await rig.wait(59)
    assert rig.mover is mover
    assert rig.discord.identifies == (1 if close_code else 2)
    await rig.play()
    assert_tidy_result(rig)


@pytest.mark.parametrize("how", ["full", "locked"])
async def test_a_move_that_cannot_be_saved_is_refused_whole(rig, how, caplog):
    await rig.begin(roll="blue grey")
    stored = await rig.database.read("SELECT snapshot, (SELECT count(*) FROM moves) FROM games")
    mend = await break_storage(rig, how)
    assert "nothing has changed" in (await rig.flip("blue")).text
    assert "nothing has changed" in (await rig.slash(rig.waiter, "leave")).text
    await rig.wait(200)
    assert how in caplog.text
    assert rig.table.pool == ["❓"] * 26
    assert await rig.database.read("SELECT snapshot, (SELECT count(*) FROM moves) FROM games") == stored
    assert await rig.database.read("SELECT * FROM results") == []
    await mend()
    await rig.wait(6)
    assert rig.state.game.turn == 1  # time in which no move could be saved was nobody's turn
    assert await rig.flip("blue") is None


@pytest.mark.parametrize("how", ["full", "locked"])
async def test_cards_go_on_time_even_if_nothing_can_be_saved(rig, how):
    await rig.hourglass()
    await rig.press(rig.members[0], "card")
    mend = await break_storage(rig, how)
    await rig.wait(100)
    assert not rig.cards_in_sight()
    await mend()
    await rig.wait(6)
    assert rig.table.having("flip")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE games SET snapshot = substr(snapshot, 1, 300) WHERE id = 1",
        "UPDATE games SET snapshot = x'ff00fe' WHERE id = 1",
        "UPDATE games SET snapshot = json_set(snapshot, '$.game.active', 7) WHERE id = 1",
        "UPDATE games SET snapshot_version = 77 WHERE id = 1",
    ],
)
async def test_one_unreadable_game_is_closed_and_the_others_go_on(rig, damage):
    await rig.hourglass()
    broken, rig.room = rig.room, rig.world.new_room()
    await rig.begin(variant="easy")
    await rig.database.write((damage, ()))
    await rig.restart()
    assert not rig.cards_in_sight()
    assert ["had to close it" in message.text for message in public(broken).messages] == [True]
    await rig.play()
    rig.room = broken
    await rig.lobby()
    assert await rig.database.read("SELECT status FROM games") == [("unreadable",), ("finished",), ("open",)]


@pytest.mark.parametrize("damage", ["UPDATE ledgers SET ledger = '{'", "UPDATE moves SET move = 'dance'"])
async def test_a_damaged_ledger_or_log_does_not_lose_the_game(rig, damage):
    await rig.begin(variant="easy")
    await rig.switch_off()
    with closing(sqlite3.connect(rig.settings.database)) as connection, connection:
        connection.execute(damage)
    await rig.switch_on()
    for stray in rig.table.messages[:-2]:
        rig.world.delete(stray)
    await rig.play()
    assert rig.table.the("rematch").files


async def test_a_bot_started_on_a_backup_resumes_and_redraws(rig, tmp_path):
    await rig.begin(roll="blue grey", variant="easy")
    back_up(rig.settings.database, tmp_path / "copy.db")
    mover = rig.mover
    await rig.flip("blue")
    await rig.press(mover, "place")
    await rig.switch_off()
    (tmp_path / "copy.db").replace(rig.settings.database)
    await rig.switch_on()
    assert rig.table.pool == ["❓"] * 26
    assert rig.dms(mover)[0].faces("field") == ["🔲"] * 4
    rig.dice.roll = None
    await rig.play()
    assert_tidy_result(rig)
