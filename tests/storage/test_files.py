"""A damaged or unwritable database, restoring one, the copies that expire, and counting its games."""

import asyncio
import os
import re
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.engine.store import StoreFailed
from bot.host.backup import write_backup
from bot.host.problems import Problem
from bot.storage import guard
from bot.storage.copies import expire_copies, own_copies
from bot.storage.database import open_database
from bot.storage.erasure_of_copies import erase_from_copies
from bot.storage.files import (
    MIGRATIONS,
    Damaged,
    UnusableDatabase,
    back_up,
    check_every_page,
    migrate,
    reading,
)
from bot.storage.paths import beside
from harness.process import Party

DAY = 24 * 3600
ADD_GAME = (
    "INSERT INTO games (guild_id, channel_id, status, snapshot_version, snapshot)"
    " VALUES (?, 1, 'finished', 1, ?)"
)


def execute(path, sql, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql, values).fetchall()


def spoil(path, name):
    ((page,),) = execute(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)
    overwrite(path, (page - 1) * 4096)


def overwrite(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 2000)


def contents(path):
    return [file.read_bytes() if file.exists() else b"" for file in (path, beside(path, "-wal"))]


async def killed_after_a_backup(host):
    await host.start()
    party = Party(host.discord, 1, variant="easy")
    await party.play(until=lambda: party.table.having("flip"))
    assert (await host.run("backup", "copy.db"))[0] == 0
    with reading(host.database) as reader:
        # A reader keeps the bot's first tidying from emptying the -wal just before the kill.
        reader.executescript("BEGIN; SELECT count(*) FROM games")
        await party.play(until=lambda: len(party.player.known) >= 3)  # a few moves
        host.kill()
        await host.exited
    return party


async def assert_refused(host):
    before = contents(host.database)
    for arguments, expected in ((), 78), (("check",), 1):
        status, output = await host.run(*arguments)
        assert (status, "is damaged" in output, "`pstro restore PATH`" in output) == (expected, True, True), (
            output
        )
        assert "Traceback" not in output
    assert contents(host.database) == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: spoil(path, "games"),
        lambda path: spoil(path, "ratings_by_user"),
        lambda path: overwrite(path, 0),
        lambda path: overwrite(path, 100),
        lambda path: os.truncate(path, 3 * 4096),
        lambda path: os.truncate(path, 0),
        lambda path: execute(path, "DROP TABLE departures"),
        lambda path: execute(path, "ALTER TABLE ledgers DROP COLUMN ledger"),
    ],
    ids=["games", "an index", "header", "schema", "cut short", "emptied", "a table gone", "a column gone"],
)
async def test_damage_is_refused_untouched(host, damage):
    async with open_database(host.database):
        pass
    damage(host.database)
    await assert_refused(host)
    assert host.discord.identifies == 0


async def test_a_backup_copied_beside_an_old_wal_is_refused_and_restore_mends_it(host):
    party = await killed_after_a_backup(host)
    shutil.copyfile(host.folder / "copy.db", host.database)
    await assert_refused(host)
    old = contents(host.database)
    status, output = await host.run("restore", "copy.db")
    assert (status, "1 in progress, 0 finished" in output) == (0, True), output
    (aside,) = own_copies(host.database)
    assert (contents(aside), aside.name in output) == (old, True)
    await host.start()
    party.look_again()
    await party.play()
    assert host.read("SELECT status FROM games") == [("finished",)]


async def test_a_large_database_is_read_whole_at_every_start(host):
    migrate(host.database)
    execute(host.database, ADD_GAME, 1, "x" * (17 << 20))
    async with open_database(host.database):
        pass
    before = host.database.stat()
    spoil(host.database, "ratings_by_user")
    os.utime(host.database, ns=(before.st_atime_ns, before.st_mtime_ns))  # a failing disk changes no date
    await assert_refused(host)


async def test_only_a_lock_stays_beside_the_database_even_after_an_older_release(tmp_path):
    migrate(tmp_path / "pstro.db")
    (tmp_path / "pstro.db.checked").write_text("suspected")
    async with open_database(tmp_path / "pstro.db"):
        pass
    assert sorted(file.name for file in tmp_path.iterdir()) == ["pstro.db", "pstro.db.lock"]


async def test_an_empty_file_that_the_host_made_works_even_after_false_starts(host, monkeypatch):
    def full_disk(_path):
        raise sqlite3.OperationalError("database or disk is full")

    host.database.touch()
    (host.folder / "empty.db").touch()
    assert "not a sound backup" in (await host.run("restore", "empty.db"))[1]
    assert "will be created" in (await host.run("check"))[1]
    monkeypatch.setattr("bot.storage.database.migrate", full_disk)
    with pytest.raises(UnusableDatabase, match="disk is full"):
        async with open_database(host.database):
            pass
    await host.start()
    assert host.read("PRAGMA user_version") == [(len(MIGRATIONS),)]


async def test_an_emptied_database_is_refused_where_the_library_deletes_its_lock(tmp_path):
    path = tmp_path / "pstro.db"
    async with open_database(path):
        beside(path, ".lock").unlink()
    os.truncate(path, 0)
    with pytest.raises(Damaged, match="emptied"):
        guard.check_header(path)
    path.unlink()
    async with open_database(path) as database:
        assert await database.read("SELECT * FROM games") == []


async def test_a_transaction_that_fails_midway_leaves_nothing(tmp_path):
    def add_a_game_and_fail(connection):
        connection.execute(ADD_GAME, (1, ""))
        connection.execute("INSERT INTO nowhere VALUES (1)")

    async with open_database(tmp_path / "pstro.db") as database:
        with pytest.raises(StoreFailed):
            await database.transact(add_a_game_and_fail)
        await database.write((ADD_GAME, (2, "")))
        assert await database.read("SELECT count(*) FROM games") == [(1,)]


async def assert_it_stops_writing(database, found):
    assert isinstance(await asyncio.wait_for(found.get(), 30), Damaged)
    with pytest.raises(StoreFailed):
        await database.write((ADD_GAME, (1, "")))
    with pytest.raises(StoreFailed):
        await database.transact(lambda connection: connection.execute(ADD_GAME, (1, "")))
    assert found.empty()


async def test_the_daily_check_finds_what_rots_under_a_running_bot(tmp_path, monkeypatch):
    path, found, checks = tmp_path / "pstro.db", asyncio.Queue(), []

    def check(*arguments, **options):
        checks.append(1)
        if len(checks) == 1:
            raise UnusableDatabase("database is locked")
        if len(checks) == 3:
            spoil(path, "ratings_by_user")
        check_every_page(*arguments, **options)

    for name, value in {"CHECK_EVERY_SECONDS": 0, "RETRY_SECONDS": 0, "check_every_page": check}.items():
        monkeypatch.setattr(guard, name, value)
    async with open_database(path, found.put_nowait) as database:
        await assert_it_stops_writing(database, found)
    assert len(checks) == 3
    with pytest.raises(Damaged):
        async with open_database(path):
            pass


@pytest.mark.parametrize("query", ["read", "write"])
async def test_a_query_that_meets_damage_has_it_looked_into_at_once(tmp_path, query):
    path, found = tmp_path / "pstro.db", asyncio.Queue()
    async with open_database(path, found.put_nowait) as database:
        spoil(path, "departures")
        with pytest.raises(StoreFailed):
            await (
                database.read("SELECT * FROM departures")
                if query == "read"
                else database.write(("INSERT INTO departures VALUES (1, 1)", ()))
            )
        await assert_it_stops_writing(database, found)


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved")
@pytest.mark.parametrize("how", ["moved", "deleted"])
@pytest.mark.parametrize("found_by", ["a write", "the daily check"])
async def test_a_database_that_has_gone_is_not_written_to(tmp_path, how, found_by):
    path, found = tmp_path / "pstro.db", asyncio.Queue()
    async with open_database(path, found.put_nowait) as database:
        path.rename(tmp_path / "elsewhere.db") if how == "moved" else path.unlink()
        if found_by == "a write":
            with pytest.raises(StoreFailed, match="moved, replaced or deleted"):
                await database.write((ADD_GAME, (1, "")))
        else:
            database.guard.check_now()
        await assert_it_stops_writing(database, found)


async def test_it_stops_when_its_database_is_replaced_under_it(host):
    await host.start()
    await host.run("backup", "copy.db")
    (host.folder / "copy.db").replace(host.database)
    await Party(host.discord, 1).act()
    assert await asyncio.wait_for(host.exited, 30) == 78
    assert "replaced or deleted while the bot ran" in host.log.read_text()
    assert "Traceback" not in host.log.read_text()


async def test_a_damaged_database_does_not_replace_a_good_backup(host):
    migrate(host.database)
    back_up(host.database, host.folder / "copy.db")
    good = contents(host.folder / "copy.db")
    spoil(host.database, "ratings_by_user")
    status, output = await host.run("backup", "copy.db")
    assert (status, "pstro.db is damaged" in output) == (78, True), output
    assert (contents(host.folder / "copy.db"), own_copies(host.database)) == (good, [])


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("saved/", r"saved/pstro-[\d-]+\.db"),
        ("saved/.", r"saved/pstro-[\d-]+\.db"),
        ("saved/daily/", r"saved/daily/pstro-[\d-]+\.db"),
        ("saved/new.db", r"saved/new\.db"),
    ],
)
def test_a_backup_makes_its_folder(tmp_path, typed, name):
    migrate(tmp_path / "pstro.db")
    write_backup(tmp_path / "pstro.db", f"{tmp_path}/{typed}")
    (written,) = [file for file in (tmp_path / "saved").rglob("*") if file.is_file()]
    assert re.fullmatch(name, written.relative_to(tmp_path).as_posix())
    check_every_page(written)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("saved/", "saved is a file, not a folder"),
        ("saved/new.db", "saved is a file, not a folder"),
        ("saved/daily/", "saved is a file, not a folder"),
        ("pstro.db-journal/", "pstro.db-journal is part of the database"),
    ],
)
def test_a_backup_takes_no_file_for_a_folder(tmp_path, typed, words):
    migrate(tmp_path / "pstro.db")
    write_backup(tmp_path / "pstro.db", tmp_path / "saved")
    before = sorted(tmp_path.iterdir()), (tmp_path / "saved").stat().st_ino
    with pytest.raises(Problem, match=words):
        write_backup(tmp_path / "pstro.db", f"{tmp_path}/{typed}")
    assert (sorted(tmp_path.iterdir()), (tmp_path / "saved").stat().st_ino) == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs owners and modes")
@pytest.mark.parametrize("name", ["pstro.db", "pstro.db-wal"])
async def test_the_owner_and_mode_of_an_unwritable_database_are_named(host, name):
    if os.geteuid() == 0:  # root may write anything, so the bot becomes nobody once it is imported
        become = "import os, sys, bot.cli, bot.host.check, bot.host.first_run, bot.host.serve, bot.host.logs;"
        host.command = (sys.executable, "-c", f"{become} os.setuid(65534); sys.exit(bot.cli.main())")
    with tempfile.TemporaryDirectory() as folder:
        host.folder = Path(folder)
        host.folder.chmod(0o777)
        migrate(host.folder / "pstro.db")
        (host.folder / "pstro.db").chmod(0o666)
        file = host.folder / name
        file.touch()
        file.chmod(0o444)
        for arguments, expected in ((), 78), (("check",), 1):
            status, output = await host.run(*arguments)
            assert f"{name} cannot be written: it belongs to {file.owner()} with mode 444" in output
            assert status == expected


async def test_restore_refuses_and_changes_nothing(host):
    await host.start()
    await host.run("backup", "copy.db")
    status, output = await host.run("restore", "copy.db")
    assert (status, "Stop that one first" in output) == (78, True), output
    await host.stop()
    before = contents(host.database)
    spoil(host.folder / "copy.db", "ratings_by_user")
    (host.folder / "empty.db").touch()
    unsound = dict.fromkeys(["copy.db", "pstro.log", "empty.db"], "not a sound backup")
    for name, words in (unsound | {"none.db": "no backup at", "pstro.db": "the database itself"}).items():
        status, output = await host.run("restore", name)
        assert (status, words in output) == (78, True), output
    assert (contents(host.database), own_copies(host.database)) == (before, [])


async def test_restore_uses_no_game_number_twice_and_can_be_undone(host):
    migrate(host.database)
    back_up(host.database, host.folder / "copy.db")
    execute(host.database, ADD_GAME, 1, "first")
    os.utime(host.database, (0, 0))
    await host.run("restore", "copy.db")
    execute(host.database, ADD_GAME, 1, "second")
    assert host.read("SELECT id, snapshot FROM games") == [(2, "second")]
    expire_copies(host.database, time.time() + 29 * DAY)
    (aside,) = own_copies(host.database)
    await host.run("restore", aside.name)
    assert host.read("SELECT id, snapshot FROM games") == [(1, "first")]


async def test_only_the_bots_own_copies_expire(host):
    ours = ["pstro.db.format-1.bak", "pstro.db.format-1.2.bak", "pstro.db.set-aside-2026-01-01-1"]
    ours += ["pstro.db.format-1.bak.7.partial", "mine.db.pstro-7.partial", "pstro.db.7.partial"]
    companions = ["pstro.db.set-aside-2026-01-01-1-wal", "pstro.db.7.partial-journal"]
    others = ["pstro.db.bak", "pstro-2026-01-01-120000.db", "film.7.partial", "other.db.format-1.bak"]
    for name in ours + companions + others:
        (host.folder / name).touch()
        os.utime(host.folder / name, (DAY, DAY))
    migrate(cleaned := host.folder / ours[0])
    execute(cleaned, ADD_GAME, 1, "")
    execute(cleaned, "INSERT INTO seats VALUES (123456789012345678, 1, 1)")
    os.utime(cleaned, (DAY, DAY))
    erase_from_copies(own_copies(host.database), 123456789012345678)
    assert execute(cleaned, "SELECT * FROM seats") == []
    expire_copies(host.database, 31 * DAY - 1)
    assert [copy.name for copy in own_copies(host.database)] == sorted(ours)
    await host.start()
    assert [name for name in ours + companions + others if (host.folder / name).exists()] == others


async def test_usage_counts_by_day_while_the_bot_runs(host):
    await host.start()
    today = datetime.now(UTC).date().isoformat()
    with closing(sqlite3.connect(host.database)) as connection, connection:
        connection.executescript("""
            CREATE TABLE IF NOT EXISTS usage (day TEXT PRIMARY KEY, begun, finished, abandoned);
            CREATE TABLE IF NOT EXISTS seats (user_id, game_id);
        """)
        if "ended_on" not in [column[1] for column in connection.execute("PRAGMA table_info(games)")]:
            connection.execute("ALTER TABLE games ADD ended_on TEXT")
        games = [(5, today, [1, 2]), (5, today, [1]), (0, today, [3]), (6, "2020-01-01", [4]), (7, None, [5])]
        for guild_id, day, people in games:
            game_id = connection.execute(ADD_GAME, (guild_id, "")).lastrowid
            connection.execute("UPDATE games SET ended_on = ? WHERE id = ?", (day, game_id))
            connection.executemany("INSERT INTO seats VALUES (?, ?, 1)", [(each, game_id) for each in people])
        connection.execute("INSERT INTO usage VALUES (?, 6, 3, 2), ('2020-01-01', 1, 1, 0)", (today,))
    status, output = await host.run("usage")
    rows = [" ".join(line.split()) for line in output.splitlines()[1:3]]
    assert (status, rows) == (0, [f"{today} 1 3 6 3 2", "all time 3 5 7 4 2"])
    assert re.search("2020-01-01 +1 +1 +1 +1 +0", (await host.run("usage", "--days", "9999999"))[1])


async def test_usage_needs_a_database_that_counts(host):
    assert "There is no database" in (await host.run("usage"))[1]
    with closing(sqlite3.connect(host.database)) as connection:
        connection.executescript((Path(__file__).parents[1] / "fixtures/format-2.sql").read_text("utf-8"))
    status, output = await host.run("usage")
    assert (status, "Start the bot once" in output) == (78, True), output


async def test_version_needs_no_usable_settings(host):
    status, output = await host.run("--version", PSTRO_LOG_LEVEL="loud")
    assert status == 0
    assert re.match(rf"pstro .*format {len(MIGRATIONS)}\nPython 3.*SQLite 3.*\ndiscord.py 2", output), output


def test_every_migration_is_listed():
    assert sorted(MIGRATIONS[0].parent.glob("*.sql")) == MIGRATIONS


async def test_a_restore_repeats_no_nights_number_and_a_backup_spares_another_bots_file(host):
    other = host.folder / "other.db"
    for path in (host.database, other):
        async with open_database(path):
            pass
    assert "left alone" in (await host.run("backup", "other.db"))[1]
    assert (await host.run("backup", "copy.db"))[0] == 0
    execute(host.database, "INSERT INTO nights (id, guild_id, snapshot) VALUES (7, 1, '')")
    assert (await host.run("restore", "copy.db"))[0] == 0
    assert execute(host.database, "INSERT INTO nights (guild_id, snapshot) VALUES (1, '') RETURNING id") == [
        (8,)
    ]


def test_a_damaged_file_that_was_set_aside_goes_only_if_it_names_the_forgotten(tmp_path):
    database, aside = tmp_path / "pstro.db", tmp_path / "pstro.db.set-aside-2026-01-01-1"
    migrate(aside)
    execute(aside, ADD_GAME, 1, '{"user_id":123456789012345678}')
    overwrite(aside, 0)
    before = contents(aside)
    assert erase_from_copies(own_copies(database), 987654321987654321) == []
    assert contents(aside) == before
    assert erase_from_copies(own_copies(database), 123456789012345678) == []
    assert not aside.exists()


@pytest.mark.parametrize("user_id", [41771983423143937, 1456074443980800007])
@pytest.mark.parametrize("name", ["set-aside-2026-01-01-1", "7.partial"])
def test_an_id_that_is_only_a_tables_key_is_found_and_a_partial_is_never_written_to(tmp_path, user_id, name):
    database, copy = tmp_path / "pstro.db", tmp_path / f"pstro.db.{name}"
    migrate(copy)
    execute(copy, "INSERT INTO dm_channels VALUES (?, 1, 2)", user_id)
    before = contents(copy)
    assert erase_from_copies(own_copies(database), 987654321987654321) == []
    assert contents(copy) == before
    assert erase_from_copies(own_copies(database), user_id) == []
    assert not copy.exists() if "partial" in name else execute(copy, "SELECT * FROM dm_channels") == []
