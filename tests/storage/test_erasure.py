"""After "I have nothing stored about you", no file that the bot writes holds the person's id."""

import asyncio
import json
import os
import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from bot.storage import erasure_of_rows
from bot.storage.copies import KEEP_DAYS, own_copies
from bot.storage.erasure import table_without
from bot.storage.files import MIGRATIONS, back_up, check_every_page, migrate, read_version
from bot.storage.formats import read_snapshot
from bot.storage.paths import beside
from bot.storage.restoring import restore
from bot.table.players import Erased
from harness.loopback.world import Person, Room
from harness.loopback_scene import until

FIXTURES = Path(__file__).parents[1] / "fixtures"
OLD_DATABASE = FIXTURES / "every-phase-2.sql"
SET_ASIDE = ".set-aside-2026-01-01-1"
A_WEEK_AGO = int(time.time()) - 7 * 24 * 3600


def execute(path, sql, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA secure_delete = ON")  # as the bot does, whatever SQLite's default
        return connection.execute(sql, values).fetchall()


def load(path, fixture):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(fixture.read_text("utf-8"))


def files_naming(scene, member):
    """Which files hold the id of this person, or of this channel."""
    forms = str(member.id).encode(), member.id.to_bytes(8)
    files = filter(Path.is_file, scene.settings.database.parent.rglob("*"))
    return [file.name for file in files if any(form in file.read_bytes() for form in forms)]


async def forget(scene, member):
    question = await scene.slash(member, "forget")
    await scene.press(member, "forget", on=question)
    return question.text


async def upgrade(scene):
    """The loopback hands out the same ids on every run, so the scene's members are the fixture's people."""
    await scene.switch_off()
    scene.settings.database.unlink()
    load(scene.settings.database, OLD_DATABASE)
    await scene.switch_on()
    (copy,) = scene.settings.database.parent.glob("*.bak")
    return copy


async def test_the_copy_from_before_an_upgrade_forgets_too(scene):
    copy, (ala, bartek) = await upgrade(scene), scene.members[:2]
    assert copy.name in files_naming(scene, ala)
    assert "nothing stored" in await forget(scene, ala)
    assert files_naming(scene, ala) == []
    assert copy.name in files_naming(scene, bartek)


async def test_that_copy_expires_while_the_bot_runs(scene):
    copy = await upgrade(scene)
    await scene.wait(6 * 3600)
    assert copy.exists()
    os.utime(copy, (time.time() - KEEP_DAYS * 24 * 3600,) * 2)
    await scene.wait(6 * 3600)
    assert not copy.exists()


async def test_traces_that_a_backup_is_reading_go_when_it_ends(scene):
    await scene.begin(variant="easy")
    await scene.play()
    ala = scene.members[0]
    with closing(sqlite3.connect(scene.settings.database)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM games").fetchall()
        assert "except for traces" in await forget(scene, ala)
        await scene.wait(12)
        assert files_naming(scene, ala)
    await scene.wait(6)
    assert files_naming(scene, ala) == []


@pytest.mark.parametrize("place", ["lobby", "removed", "hourglass", "begin", "stopper", "rematch"])
async def test_wherever_they_were_nothing_names_them(scene, place):
    ala, bartek = scene.members[:2]
    if place in ("lobby", "hourglass", "begin"):
        await getattr(scene, place)(3)
    elif place == "removed":
        await scene.lobby()
        await scene.press(ala, "kick", on=await scene.more(ala, "kick"))
    elif place == "stopper":
        await scene.begin(3)
        await scene.until_it_counts()
        await scene.press(bartek, "stop", on=await scene.slash(bartek, "stop"))
    else:
        await scene.begin()
        await scene.until_it_counts()
        await scene.leave(ala)
        await scene.press(ala, "rematch")
    assert files_naming(scene, bartek)
    assert "nothing stored" in await forget(scene, bartek)
    assert files_naming(scene, bartek) == []
    await scene.wait(200)
    await scene.restart()
    assert files_naming(scene, bartek) == []
    assert not scene.cards_in_sight()


async def finished_game(scene):
    await scene.begin()
    await scene.until_it_counts()
    await scene.leave(scene.members[0])


def read_games(path):
    """Each game's status, version and state, and the channels of its ledger's messages by their keys."""
    rows = execute(
        path,
        "SELECT id, status, snapshot_version, snapshot, ledger FROM games LEFT JOIN ledgers ON game_id = id",
    )
    return {
        game_id: (
            status,
            version,
            read_snapshot(version, snapshot),
            {(kind, n): post["channel_id"] for kind, n, post in json.loads(ledger)["posts"]}
            if ledger
            else {},
        )
        for game_id, status, version, snapshot, ledger in rows
    }


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.sql")), ids=lambda path: path.stem)
async def test_a_copy_in_any_format_loses_the_person_and_their_dm_and_nothing_else(scene, fixture):
    copy = beside(scene.settings.database, SET_ASIDE)
    load(copy, fixture)
    os.utime(copy, (A_WEEK_AGO, A_WEEK_AGO))
    version, schema = read_version(copy), execute(copy, "SELECT sql FROM sqlite_master ORDER BY name")
    dms = {
        state.players[seat].user_id: channel_id
        for _, _, state, posts in read_games(copy).values()
        for (kind, seat), channel_id in posts.items()
        if kind == "dm"
    }
    if version >= 4:
        dms |= dict(execute(copy, "SELECT user_id, channel_id FROM dm_channels"))
    assert len(dms) >= 3
    for user_id, dm in dms.items():
        before, person = read_games(copy), Person(user_id, "Someone")
        assert "nothing stored" in await forget(scene, person)
        assert files_naming(scene, person) == files_naming(scene, Room(dm)) == []
        assert read_games(copy) == {
            game_id: (
                status,
                kept,
                table_without(state, user_id),
                {k: c for k, c in posts.items() if c != dm},
            )
            for game_id, (status, kept, state, posts) in before.items()
            if state.venue.channel_id != dm
        }
    check_every_page(copy)
    assert execute(copy, "PRAGMA foreign_key_check") == []
    assert (read_version(copy), copy.stat().st_mtime) == (version, A_WEEK_AGO)
    assert execute(copy, "SELECT sql FROM sqlite_master ORDER BY name") == schema


async def test_a_version_1_snapshot_changes_only_in_the_players_id(scene):
    copy, ala = await upgrade(scene), scene.members[0]
    before = execute(copy, "SELECT snapshot FROM games")
    await forget(scene, ala)
    assert [json.loads(text) for (text,) in execute(copy, "SELECT snapshot FROM games")] == [
        json.loads(text.replace(str(ala.id), "null")) for (text,) in before
    ]


async def test_a_table_in_memory_loses_the_person_wherever_it_names_them(scene):
    ala, bartek = scene.members[:2]
    await finished_game(scene)
    await scene.press(bartek, "rematch")
    state = replace(scene.state, removed=(bartek.id, ala.id), stopped_by=bartek.id)
    erased = table_without(state, bartek.id)
    assert repr(state).count(str(bartek.id)) == 4
    assert str(bartek.id) not in repr(erased)
    assert erased.players[state.seat_of(bartek.id)] == Erased()
    assert (erased.removed, erased.stopped_by) == ((ala.id,), None)
    assert table_without(state, scene.members[4].id) == state


async def test_the_database_that_a_restore_set_aside_is_cleaned_and_can_still_be_restored(scene):
    path, (ala, bartek) = scene.settings.database, scene.members[:2]
    backup = path.with_name("backup.db")
    back_up(path, backup)
    await finished_game(scene)
    await scene.begin(3, variant="easy")
    as_killed = {file: file.read_bytes() for file in (path, beside(path, "-wal"))}
    await scene.switch_off(crash=True)
    for file, content in as_killed.items():
        file.write_bytes(content)
    aside = restore(path, backup).set_aside
    os.utime(beside(aside, "-wal"), (A_WEEK_AGO, A_WEEK_AGO))
    await scene.switch_on()
    assert f"{aside.name}-wal" in files_naming(scene, ala)

    assert "nothing stored" in await forget(scene, ala)
    assert files_naming(scene, ala) == files_naming(scene, scene.world.dm(ala.id)) == []
    assert aside.stat().st_mtime == A_WEEK_AGO

    await scene.switch_off()
    restore(path, aside)
    await scene.switch_on()
    assert "1 game" in (await scene.slash(bartek, "stats")).text
    assert "a former player" in scene.table.panel.text
    for _ in range(3):
        turn = scene.state.game.turn
        await scene.wait(65)
        assert scene.state.game.turn > turn


async def test_rows_that_were_deleted_from_a_copy_earlier_leave_its_free_pages(scene):
    copy, ala = beside(scene.settings.database, SET_ASIDE), scene.members[0]
    migrate(copy)
    with closing(sqlite3.connect(copy)) as connection:
        connection.executescript(
            f"PRAGMA secure_delete = OFF; INSERT INTO nights VALUES (1, 1, '{f'{ala.id},' * 1000}', NULL);"
            "DELETE FROM nights"
        )
    assert files_naming(scene, ala) == [copy.name]
    assert "nothing stored" in await forget(scene, ala)
    assert (files_naming(scene, ala), read_version(copy)) == ([], len(MIGRATIONS))


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
async def test_a_sound_copy_that_is_being_read_is_kept_and_cleaned_once_it_is_free(scene, caplog, journal):
    path, ala = scene.settings.database, scene.members[0]
    await scene.lobby()
    back_up(path, copy := beside(path, SET_ASIDE))
    with closing(sqlite3.connect(copy)) as reader:
        reader.executescript(f"PRAGMA journal_mode = {journal}; BEGIN; SELECT * FROM games")
        assert "a file that is in use" in await forget(scene, ala)
        assert copy.name in caplog.text
        assert "nothing stored" in await forget(scene, Person(123456789987654321, "Stranger"))
    await scene.wait(7)
    assert (files_naming(scene, ala), execute(copy, "SELECT id FROM games")) == ([], [(1,)])


@pytest.mark.parametrize("trouble", ["header", "only a -wal", "another's -wal", "newer", "unknown table"])
async def test_a_copy_that_names_them_and_cannot_be_cleaned_is_deleted(scene, trouble):
    path, ala = scene.settings.database, scene.members[0]
    await scene.lobby()
    back_up(path, copy := beside(path, SET_ASIDE))
    if trouble == "header":
        copy.write_bytes(b"\xff" * 100 + copy.read_bytes()[100:])
    elif trouble == "newer":
        execute(copy, "PRAGMA user_version = 99")
    elif trouble == "unknown table":
        execute(copy, f"CREATE TABLE notes AS SELECT 'about {ala.id}'")
    else:
        shutil.copyfile(beside(path, "-wal"), beside(copy, "-wal"))
        if trouble == "only a -wal":
            copy.unlink()
    assert "nothing stored" in await forget(scene, ala)
    assert (files_naming(scene, ala), own_copies(path)) == ([], [])


@pytest.mark.parametrize("status", ["finished", "closed", "open", "unreadable"])
@pytest.mark.parametrize("dm_on_record", [True, False])
async def test_a_game_in_their_dm_is_deleted_whole(scene, ala, bartek, status, dm_on_record):
    for person in (ala, bartek):
        await person.begin("start")
    path = scene.settings.database
    await scene.switch_off()
    execute(path, "UPDATE games SET status = ? WHERE id = 1", status)
    if status == "unreadable":
        execute(path, "UPDATE games SET snapshot = substr(snapshot, 2) WHERE id = 1")
    if not dm_on_record:
        execute(path, "DELETE FROM dm_channels")
    back_up(path, copy := beside(path, ".format-6.bak"))
    execute(path, "DELETE FROM ledgers WHERE game_id = 1")  # so that the game is not loaded
    await scene.switch_on()
    execute(path, "INSERT INTO ledgers (game_id) VALUES (1)")
    assert "nothing stored" in await forget(scene, ala.person)
    assert files_naming(scene, ala) == files_naming(scene, ala.dm) == []
    assert [execute(file, "SELECT id FROM games") for file in (path, copy)] == [[(2,)], [(2,)]]


async def test_a_finished_game_in_their_dm_goes_even_if_its_snapshot_is_lost(scene, ala):
    await ala.play_daily()
    execute(scene.settings.database, "UPDATE games SET snapshot = ''")
    await forget(scene, ala.person)
    assert execute(scene.settings.database, "SELECT id FROM games") == []


@pytest.mark.parametrize(
    "damage",
    [
        "substr(snapshot, 2)",
        "x'ff00' || snapshot",
        "json_quote('' || snapshot)",
        "json_remove(snapshot, '$.id')",
    ],
)
@pytest.mark.parametrize("status", ["finished", "unreadable"])
async def test_rows_that_cannot_be_read_stop_naming_them(scene, damage, status):
    path, ala = scene.settings.database, scene.members[0]
    await finished_game(scene)
    dm = scene.world.dm(ala.id)
    execute(path, f"UPDATE games SET snapshot = {damage}, status = ?", status)
    if status == "unreadable":
        execute(path, "DELETE FROM seats")
    back_up(path, copy := beside(path, ".format-6.bak"))
    execute(copy, "INSERT INTO ledgers VALUES (1, ?)", f'"channel_id":{dm.id},')
    execute(copy, "INSERT INTO nights VALUES (1, 1, ?, NULL)", f'"user_id":{ala.id},')
    assert "nothing stored" in await forget(scene, ala)
    assert files_naming(scene, ala) == files_naming(scene, dm) == []
    assert [execute(file, "SELECT status FROM games") for file in (path, copy)] == [[(status,)]] * 2


def repeat_game(path, times):
    for game_id in range(2, times + 1):
        columns = "guild_id, channel_id, status, snapshot_version, snapshot"
        execute(
            path, f"INSERT INTO games (id, {columns}) SELECT ?, {columns} FROM games WHERE id = 1", game_id
        )
        execute(path, "INSERT INTO seats SELECT user_id, ?, 1 FROM seats WHERE game_id = 1", game_id)


async def test_two_who_ask_at_once_are_both_erased_from_all_their_games(scene, monkeypatch):
    monkeypatch.setattr(erasure_of_rows, "BATCH", 2)
    path, people = scene.settings.database, scene.members[:2]
    await finished_game(scene)
    repeat_game(path, 9)
    back_up(path, copy := beside(path, ".format-6.bak"))
    questions = [(person, await scene.slash(person, "forget")) for person in people]
    await scene.at_once(*((person, asked, asked.button("forget")) for person, asked in questions))
    assert [files_naming(scene, person) for person in people] == [[], []]
    for file in (path, copy):
        assert [state.players for _, _, state, _ in read_games(file).values()] == [(Erased(), Erased())] * 9


async def test_other_writes_get_in_between_batches_and_are_not_undone(scene, monkeypatch):
    monkeypatch.setattr(erasure_of_rows, "BATCH", 2)
    ala, seats_left, connection = scene.members[0], [], scene.database._writer
    await finished_game(scene)
    repeat_game(scene.settings.database, 9)
    forgetting = asyncio.create_task(scene.bot.app.eraser.forget(ala.id))
    while seats_left[-1:] != [0]:
        async with scene.database._lock:
            if not seats_left:  # the first batch must be waiting for its turn
                await until(beside(scene.settings.database, ".erasing").exists)
            count = "SELECT count(*) FROM seats WHERE user_id = ?"
            seats_left += [left for (left,) in await connection.execute_fetchall(count, (ala.id,))]
            newer = "UPDATE games SET snapshot = json_set(snapshot, '$.revision', ?)"
            await connection.execute(newer, (len(seats_left),))
            await connection.commit()
    assert await forgetting
    assert seats_left == [9, 7, 5, 3, 1, 0]
    assert {state.revision for _, _, state, _ in read_games(scene.settings.database).values()} == {6}
    assert files_naming(scene, ala) == []
