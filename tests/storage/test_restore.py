"""After a restore, stale games and nights are closed and their messages tidied. The others go on."""

import json
import os
import sqlite3
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from bot.storage.copies import own_copies
from bot.storage.files import MIGRATIONS, TABLE_COLUMNS, UnusableDatabase, read_version
from bot.storage.games import GameStore
from harness.loopback_scene import assert_tidy_result, public
from harness.night import SceneNight
from harness.process import Party
from tests.storage.restores import BLIND, execute, lose_database, put_back, run_restore, take_backup

FIXTURES = Path(__file__).parents[1] / "fixtures"
CLOSED = "restored from an older backup"
HOUR = 3600

once_and_twice = pytest.mark.parametrize("times", [1, 2], ids=["once", "twice"])


def everything_shown(scene):
    return {m.id: (m.text, m.writes) for room in scene.world.rooms.values() for m in room.messages.values()}


def is_closed(table):
    return [CLOSED in message.text for message in table.messages] == [True]


async def assert_nothing_is_left(scene):
    assert not scene.cards_in_sight()
    assert await scene.database.read("SELECT game_id FROM ledgers UNION ALL SELECT id FROM nights") == []


async def night_in_a_break(scene, rounds=2):
    await (night := SceneNight(scene, 2)).begin(rounds=rounds)
    await night.cut_round()
    return night


@once_and_twice
@pytest.mark.parametrize("old", ["readable", *BLIND])
async def test_a_night_that_has_ended_gets_no_second_thread_or_trophy(scene, old, times):
    night = await night_in_a_break(scene)
    backup = take_backup(scene)
    await night.press(night.host, "next")
    await night.cut_round()
    before = everything_shown(scene)
    await put_back(scene, backup, old, times)
    await scene.wait(2 * HOUR)
    assert (len(night.threads()), len(night.trophies)) == (2, 1)
    assert everything_shown(scene) == before
    await assert_nothing_is_left(scene)


@once_and_twice
@pytest.mark.parametrize("taken_in", ["nothing", "the lobby", "round 1", "the break", "round 2"])
async def test_a_night_that_has_moved_on_is_closed_with_its_games(scene, taken_in, times):
    night, backups = SceneNight(scene, 2), {"nothing": take_backup(scene, "0.db")}
    await night.lobby(rounds=3)
    backups["the lobby"] = take_backup(scene, "1.db")
    await night.press(night.host, "begin")
    backups["round 1"] = take_backup(scene, "2.db")
    await night.cut_round()
    backups["the break"] = take_backup(scene, "3.db")
    await night.press(night.host, "next")
    backups["round 2"] = take_backup(scene, "4.db")
    await night.press(night.people[1], "leave")
    assert len(night.cards()) == 2
    restored = await put_back(scene, backups[taken_in], times=times)
    assert (restored.contents.closed_games, restored.contents.closed_nights) == (1, 1)
    await assert_nothing_is_left(scene)
    await scene.wait(2 * HOUR)
    first, second = night.threads()
    assert (bool(public(first).having("review")), is_closed(public(second))) == (True, True)
    assert (CLOSED in night.standings.text, night.trophies) == (True, [])


@once_and_twice
async def test_a_night_that_is_unchanged_goes_on(scene, times):
    await (night := SceneNight(scene, 2)).begin(rounds=1)
    backup = take_backup(scene)
    await night.play_until_it_counts(night.threads()[0])
    await night.slash(night.host, "table")
    await put_back(scene, backup, times=times)
    await night.cut_round()
    assert (len(night.threads()), len(night.trophies), len(night.points())) == (1, 1, 2)


@once_and_twice
@pytest.mark.parametrize("old", BLIND)
async def test_with_no_old_database_a_night_is_closed_with_its_games(scene, old, times):
    await (night := SceneNight(scene, 2)).begin()
    await put_back(scene, take_backup(scene), old, times)
    assert (CLOSED in night.standings.text, is_closed(public(night.threads()[0]))) == (True, True)
    await assert_nothing_is_left(scene)


@pytest.mark.parametrize("old", ["readable", "lost"])
async def test_a_trophy_that_was_held_up_at_the_backup_is_not_posted_again(scene, old):
    await (night := SceneNight(scene, 2)).begin(rounds=1)
    refusal = scene.discord.fail("send|edit", 403, 50001, holding=f"{night.room.id}/messages", times=99)
    await night.cut_round()
    backup, refusal.times = take_backup(scene), 0
    assert not night.trophies
    await scene.wait(HOUR + 1)
    await put_back(scene, backup, old)
    assert len(night.trophies) == 1


@once_and_twice
@pytest.mark.parametrize("how", ["finished", "left"])
async def test_a_game_that_has_ended_is_dropped_and_its_messages_are_left_alone(scene, how, times):
    await scene.begin(variant="easy")
    backup = take_backup(scene)
    if how == "finished":
        await scene.play()
    else:
        await scene.leave(scene.members[0])
    before = everything_shown(scene)
    await put_back(scene, backup, times=times)
    await scene.wait(2 * HOUR)
    assert everything_shown(scene) == before
    assert await scene.database.read("SELECT id FROM games UNION ALL SELECT user_id FROM ratings") == []


async def test_a_result_that_the_backup_holds_is_kept_and_not_posted_again(scene):
    await scene.begin(variant="easy")
    refusal = scene.discord.fail("send", 403, 50013, holding="result.png", times=99)
    refusal_as_text = scene.discord.fail("send", 403, 50013, holding=":rematch", times=99)
    await scene.play(until=lambda _: not scene.bot.app.tables.in_channel(scene.room.id))
    backup, refusal.times, refusal_as_text.times = take_backup(scene), 0, 0
    assert not scene.table.having("rematch")
    await scene.wait(HOUR + 1)
    await put_back(scene, backup)
    assert (await scene.press(scene.members[0], "review")).files == ["review.png"]


@once_and_twice
async def test_a_game_that_goes_back_to_its_lobby_leaves_no_card(scene, times):
    await scene.lobby(variant="easy")
    backup = take_backup(scene)
    await scene.press(scene.members[0], "begin")
    await put_back(scene, backup, times=times)
    assert not scene.cards_in_sight()
    await scene.press(scene.members[0], "begin")
    await scene.get_ready(2)
    await scene.play()
    assert_tidy_result(scene)


@once_and_twice
async def test_a_game_begun_since_is_closed_and_rates_nobody(scene, times):
    backup = take_backup(scene)
    await scene.begin(variant="easy")
    await scene.until_it_counts()
    await put_back(scene, backup, times=times)
    assert is_closed(scene.table)
    assert await scene.database.read("SELECT id FROM games UNION ALL SELECT user_id FROM ratings") == []


@once_and_twice
@pytest.mark.parametrize("old", BLIND)
async def test_a_game_survives_a_move_to_a_new_host_and_is_marked(scene, old, times, monkeypatch):
    await scene.begin(variant="easy")
    load, ledgers = GameStore.load, []

    async def load_and_note(store):
        games = await load(store)
        ledgers.extend(json.loads(ledger) for _, ledger in games)
        return games

    monkeypatch.setattr(GameStore, "load", load_and_note)
    await put_back(scene, take_backup(scene), old, times)
    assert [ledger["restored"] for ledger in ledgers] == [True]
    await scene.play()
    assert_tidy_result(scene)


@pytest.mark.parametrize("since", ["finished", "stopped"])
@pytest.mark.parametrize("taken_in", ["the lobby", "the hourglass", "play"])
async def test_with_no_old_database_a_game_is_closed_if_discord_shows_that_it_went_on(scene, taken_in, since):
    await scene.lobby(variant="easy")
    backups = {"the lobby": take_backup(scene, "0.db")}
    await scene.press(scene.members[0], "begin")
    backups["the hourglass"] = take_backup(scene, "1.db")
    await scene.get_ready(2)
    backups["play"] = take_backup(scene, "2.db")
    await (scene.play() if since == "finished" else scene.leave(scene.members[0]))
    newest = scene.table.messages[-1]
    await put_back(scene, backups[taken_in], "lost")
    await scene.wait(200)
    assert scene.table.messages[-1] is newest and not scene.table.offering("flip")
    await assert_nothing_is_left(scene)


@pytest.mark.parametrize("old", ["lost", "by hand"])
async def test_a_restore_wipes_what_it_rewrites_where_sqlite_does_not_by_default(scene, old, monkeypatch):
    wiped = []

    class NotWiping(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.execute("PRAGMA secure_delete = OFF")

        def close(self):
            if self.total_changes:
                wiped.append(self.execute("PRAGMA secure_delete").fetchone()[0])
            super().close()

    await scene.begin()
    backup = take_backup(scene)
    scene.time += 3 * 24 * 3600
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=NotWiping))
    await put_back(scene, backup, old)
    assert wiped and all(wiped)


async def test_a_backup_that_is_copied_in_by_hand_opens_whole(scene, caplog):
    await (night := SceneNight(scene, 2)).begin(rounds=1)
    await put_back(scene, take_backup(scene), "by hand")
    await night.cut_round()
    assert len(night.trophies) == 1 and "`pstro restore` closes what is stale" in caplog.text


@pytest.mark.parametrize("old", BLIND)
@pytest.mark.parametrize(
    ("hours", "closed"), [(0.9, [False, False]), (1.1, [True, False]), (25, [True, True])]
)
async def test_a_game_is_closed_once_it_could_not_have_waited(scene, ala, old, hours, closed):
    await scene.begin(variant="easy")
    await ala.begin("start")
    backup = take_backup(scene)  # its file's date stays new, as after an upload
    await scene.switch_off()
    scene.time += hours * HOUR
    lose_database(scene)
    await scene.switch_on()
    await put_back(scene, backup, old)
    assert [CLOSED in table.messages[-1].text for table in (scene.table, ala.table)] == closed


@pytest.mark.parametrize("since", ["begun", "finished", "forgotten"])
@once_and_twice
async def test_a_daily_try_since_the_backup_stays_used(scene, ala, bartek, since, times):
    await scene.database.write(("DELETE FROM daily_secret", ()))  # the first try makes one
    backup = take_backup(scene)
    await ala.slash("daily")
    seed = ala.state.kind.seed
    if since == "finished":
        await ala.press("ready")
        await ala.play()
    if since == "forgotten":
        await ala.confirm("forget", "forget")
    await put_back(scene, backup, times=times)
    await ala.slash("daily")
    assert (ala.state, scene.cards_in_sight()) == (None, [])
    await bartek.slash("daily")
    assert bartek.state.kind.seed == seed


async def test_nobody_who_was_forgotten_is_carried_over(scene, ala):
    backup = take_backup(scene)
    await scene.hourglass(3)
    await ala.slash("daily")
    await ala.confirm("forget", "forget")
    await scene.switch_off()
    assert run_restore(scene, backup).contents.closed_games == 1
    stored = scene.settings.database.read_bytes()
    traces = [form for each in (ala.id, ala.dm.id) for form in (b"%d" % each, each.to_bytes(8))]
    assert [trace for trace in traces if trace in stored] == []
    await scene.switch_on()
    await assert_nothing_is_left(scene)


@once_and_twice
@pytest.mark.parametrize("taken_in", ["nothing", "the lobby"])
async def test_an_undo_before_a_start_brings_back_a_night_and_its_game(scene, taken_in, times):
    night, backups = SceneNight(scene, 2), {"nothing": take_backup(scene, "0.db")}
    await night.lobby(rounds=1)
    backups["the lobby"] = take_backup(scene, "1.db")
    await night.press(night.host, "begin")
    await scene.switch_off()
    aside = run_restore(scene, backups[taken_in]).set_aside
    for _ in range(times):
        run_restore(scene, aside)
    await scene.switch_on()
    await night.cut_round()
    assert (len(night.threads()), len(night.trophies)) == (1, 1)


async def test_an_undo_closes_a_game_that_has_since_been_dealt_to_others(scene):
    await scene.lobby(1, variant="easy")
    backup = take_backup(scene)
    await scene.press(scene.members[1], "join")
    await scene.press(scene.members[0], "begin")
    aside = (await put_back(scene, backup)).set_aside
    await scene.press(scene.members[2], "join")
    await scene.press(scene.members[0], "begin")
    await put_back(scene, aside)
    assert is_closed(scene.table)
    await assert_nothing_is_left(scene)


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_backup_keeps_its_format_and_its_bytes_while_games_are_carried_into_it(
    scene, tmp_path, version
):
    path, backup = scene.settings.database, tmp_path / f"pstro.db.format-{version}.bak"
    with closing(sqlite3.connect(backup)) as connection:
        connection.executescript((FIXTURES / f"format-{version}.sql").read_text("utf-8"))
    execute(path, "UPDATE sqlite_sequence SET seq = 50")
    await scene.hourglass()
    await scene.switch_off()
    before = backup.read_bytes()
    assert run_restore(scene, backup).contents.closed_games == 1
    assert (read_version(path), execute(path, TABLE_COLUMNS)) == (version, execute(backup, TABLE_COLUMNS))
    assert backup.read_bytes() == before
    await scene.switch_on()
    assert (is_closed(scene.table), scene.cards_in_sight()) == (True, [])


@pytest.mark.parametrize("step", ["catching up", "the last rename"])
async def test_a_restore_that_fails_changes_nothing(scene, monkeypatch, step):
    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    def refuse_the_database(file, target):
        if target == path:
            raise PermissionError
        return file.rename(target)

    path, backup = scene.settings.database, take_backup(scene)
    await scene.hourglass()
    await scene.switch_off()
    before = path.read_bytes()
    if step == "catching up":
        monkeypatch.setattr("bot.storage.unsettled.UnsettledGames.put_ledger", full_disk)
    else:
        monkeypatch.setattr(Path, "replace", refuse_the_database)
    with pytest.raises((UnusableDatabase, PermissionError)):
        run_restore(scene, backup)
    assert (path.read_bytes(), own_copies(path)) == (before, [])
    await scene.switch_on()


async def test_restore_says_what_goes_on_and_a_second_run_changes_nothing(host):
    await host.start()
    first, second = (Party(host.discord, seed, variant="easy") for seed in (1, 2))
    await first.play(until=lambda: first.table.having("flip"))
    await host.run("backup", "copy.db")
    await second.play(until=lambda: second.table.having("flip"))
    await host.stop()
    for repeated in (False, True):
        status, output = await host.run("restore", "copy.db")
        assert (status, "Games: 1 in progress, 0 finished, 1 closed." in output) == (0, True), output
        assert ("nothing was changed" in output, "may stay in Discord" in output) == (repeated, False)
        assert ("are lost" in output, "stored again, unless" in output) == (not repeated, True)
        assert len(own_copies(host.database)) == 1
    status, output = await host.run("restore", *own_copies(host.database))
    assert (status, "Restored" in output, "are lost" in output) == (0, True, False), output
    host.database.write_bytes(b"not a database")
    os.utime(host.folder / "copy.db", (time.time() - 2 * HOUR,) * 2)
    status, output = await host.run("restore", "copy.db")
    assert (status, "Games: 0 in progress, 0 finished, 1 closed." in output) == (0, True), output
    assert ("Results since the backup are lost" in output, "may stay in Discord" in output) == (True, True)
