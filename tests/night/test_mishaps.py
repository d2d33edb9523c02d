"""A night whose threads, messages, permissions, people, disk or process go missing."""

import asyncio
import sqlite3
from contextlib import closing
from math import inf

import pytest

from bot.storage.files import back_up
from harness.loopback import payloads
from harness.loopback.world import CREATE_THREADS, EVERYTHING, GUILD_ID, SEND
from harness.loopback_scene import public, until
from harness.night import Crowd, SceneNight


async def test_a_deleted_thread_costs_only_its_own_game(scene):
    night = SceneNight(scene, 5)
    await night.begin()
    doomed, other = night.threads()
    del scene.world.rooms[doomed.id]
    await scene.discord.dispatch("THREAD_DELETE", payloads.channel(doomed))
    await until(lambda: night.shows("no result"))
    await night.cut_round()
    assert set(night.points()) == set(night.seated(other))
    await scene.wait(60)
    assert len(night.cards()) == 5


async def test_deleted_standings_come_back(scene):
    night = SceneNight(scene, 2)
    await night.lobby()
    scene.world.delete(night.standings)
    await night.slash(night.host, "night")
    await night.press(night.host, "begin")
    scene.world.delete(night.standings)
    await scene.restart()
    scene.world.delete(night.standings)
    await night.play(night.threads()[0])
    assert sum(night.points().values()) == 6


async def test_a_round_waits_for_the_permission_to_make_threads(scene):
    night = SceneNight(scene, 3)
    await night.begin()
    await night.cut_round()
    scene.room.permissions &= ~CREATE_THREADS
    await scene.wait(200)
    assert "Create Public Threads" in night.standings.text
    assert scene.calls(403) == ["start_thread"] * 3
    await night.press(night.people[2], "leave")
    scene.room.permissions = EVERYTHING
    assert await night.press(night.host, "next") is None
    assert set(night.seated(night.threads(2)[0])) == set(night.people[:2])
    assert "⚠️" not in night.standings.text


async def test_a_night_that_gets_no_threads_ends_with_its_standings(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    await night.cut_round()
    scene.discord.fail("start_thread", 400, 160006, times=1000)
    await scene.wait(61)
    assert "as many open threads" in night.standings.text
    await scene.wait(1800)
    assert "could not open threads" in night.standings.text and len(night.trophies) == 1


async def test_a_trophy_that_cannot_be_posted_takes_the_place_of_the_standings(scene):
    night = SceneNight(scene, 2)
    await night.begin(rounds=1)
    standings = night.standings
    scene.room.permissions &= ~SEND
    await night.cut_round()
    assert sum(night.points().values()) == 6 and night.trophies == scene.table.messages == [standings]


async def test_a_trophy_that_was_refused_is_shown_once_it_may_be(scene):
    night = SceneNight(scene, 2)
    await night.begin(rounds=1)
    scene.discord.fail("send|edit", 403, 50001, times=inf, holding=str(scene.room.id) + "/messages")
    await night.cut_round()
    assert not night.trophies
    scene.discord.faults.clear()
    await night.slash(night.host, "table")
    await scene.wait(2)
    assert len(night.trophies) == 1


@pytest.mark.parametrize("how", [{"reset": True}, {"status": 502}, {"status": 503}])
async def test_a_thread_whose_answer_is_lost_is_found_again(scene, how):
    night = SceneNight(scene, 2)
    scene.discord.fail("start_thread", after=True, **how)
    await night.begin()
    await scene.wait(6)
    assert len(night.threads()) == 1 and len(night.cards()) == 2


@pytest.mark.parametrize("event", ["CHANNEL_DELETE", "GUILD_DELETE", None])
async def test_a_night_goes_with_its_channel(scene, event):
    night = SceneNight(scene, 5)
    await night.begin()
    for room in (*night.threads(), scene.room):
        del scene.world.rooms[room.id]
    if event:
        gone = {"id": str(GUILD_ID)} if event == "GUILD_DELETE" else payloads.channel(scene.room)
        await scene.discord.dispatch(event, gone)
        await until(lambda: not list(scene.bot.app.nights))
    await scene.wait(1 if event else 200)
    assert await scene.database.read("SELECT id FROM nights UNION SELECT id FROM games") == []
    assert not night.cards()


async def test_a_departed_server_loses_its_nights(scene):
    await SceneNight(scene, 1).lobby()
    eraser = scene.bot.app.eraser
    await eraser.note_absences(set(), scene.time)
    await eraser.purge_expired(scene.time + 30 * 24 * 3600)
    assert await scene.database.read("SELECT id FROM nights") == []


@pytest.mark.parametrize("when", ["lobby", "round", "break", "over"])
async def test_forget_leaves_the_id_in_no_file(scene, when):
    night, path = SceneNight(scene, 3), scene.settings.database
    await night.lobby(rounds=1 if when == "over" else 2)
    if when != "lobby":
        await night.press(night.host, "begin")
    back_up(path, copy := path.with_name(f"{path.name}.format-5.bak"))
    if when in ("break", "over"):
        await night.cut_round()
    await scene.press(night.host, "forget", on=await night.slash(night.host, "forget"))

    for file in path.parent.iterdir():
        for trace in (str(night.host.id).encode(), night.host.id.to_bytes(8)):
            assert trace not in file.read_bytes(), file.name
    with closing(sqlite3.connect(copy)) as connection:
        assert str(night.people[1].id) in connection.execute("SELECT snapshot FROM nights").fetchone()[0]
    if when != "over":
        await scene.restart()
        assert str(night.host.id) not in night.standings.text
        if when != "round":
            await night.press(night.people[1], "begin" if when == "lobby" else "next")
        await night.cut_round(night.people[1])
        assert set(night.points()) == set(night.people[1:])


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("result", [False, True])
async def test_an_outcome_that_could_not_be_noted_is_noted_later_and_once(scene, result, restart):
    night = SceneNight(scene, 2)
    await night.begin()
    (thread,) = night.threads()
    refuse = "CREATE TEMP TRIGGER no BEFORE UPDATE ON nights BEGIN SELECT RAISE(ABORT, 'no'); END"
    await scene.database._writer.execute(refuse)
    await (night.play(thread) if result else night.slash(night.host, "leave", thread))
    assert "Round 1" in night.standings.text
    await (scene.restart(crash=True) if restart else scene.database._writer.execute("DROP TRIGGER no"))
    await scene.wait(7)
    assert "After round 1" in night.standings.text and sum(night.points().values()) == 6
    await night.press(night.people[1], "leave")
    await scene.wait(400)
    assert not list(scene.bot.app.tables) and not public(thread).having("ready")


async def test_an_outage_takes_no_round_from_anyone(scene):
    night = SceneNight(scene, 2)
    await night.begin(turn_timer=600)
    await night.play_until_it_counts(night.threads()[0])
    await scene.restart(down_for=2000, crash=True)
    await scene.wait(1500)
    assert not night.points()
    await night.cut_round()
    await scene.restart(down_for=100, crash=True)
    assert not night.threads(2)
    await scene.wait(15)
    assert len(night.cards()) == 2


async def test_a_night_that_cannot_be_read_leaves_its_games_running(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    await scene.database.write(("UPDATE nights SET snapshot = '{'", ()))
    await scene.restart()
    await night.play(night.threads()[0])
    assert "is over" in (await night.press(night.host, "next")).text


@pytest.mark.parametrize(
    ("routes", "holding"),
    [("start_thread", ""), ("send", "Memorise"), ("send", "result.png"), ("send", "`/pstro night` opens")],
)
async def test_a_kill_repeats_no_thread_table_or_point(host, routes, holding):
    discord, crowd = host.discord, Crowd(host.discord, 5)
    await host.start()
    await (await discord.slash(crowd.host, crowd.room, "night", rounds=1, variant="easy")).answered
    for person in crowd.people[1:]:
        await (await crowd.click(person, "join")).answered
    # The request takes effect, and the bot never hears of it.
    discord.fail(routes, reset=True, after=True, holding=holding, then=host.kill)

    async def play():
        await until(lambda: len(crowd.threads()) == 2)
        await asyncio.gather(*(crowd.party(thread).play() for thread in crowd.threads()))

    await crowd.click(crowd.host, "begin")
    playing = asyncio.create_task(play())
    assert await asyncio.wait_for(host.exited, 60) == -9
    playing.cancel()
    await host.start()
    await play()
    await until(lambda: not host.read("SELECT id FROM nights UNION SELECT game_id FROM ledgers"))

    (trophy,) = crowd.trophies
    assert sum(crowd.points(trophy).values()) == 3 * 5
    assert len(crowd.threads()) == len(host.read("SELECT id FROM games")) == 2
    assert host.read("SELECT games FROM ratings") == [(1,)] * 5
    assert [len(discord.world.dm(person.id).messages) for person in crowd.people] == [1] * 5
    assert "Traceback" not in host.log.read_text() and not discord.world.violations
