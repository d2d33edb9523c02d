"""What `pstro check` says of the running bot and its backups, and that it disturbs neither."""

import re
import sqlite3
import sys
import threading
import time
from contextlib import closing

import pytest

from bot.storage import files
from bot.storage.copies import daily_copies
from bot.storage.daily_backups import write_copy
from bot.storage.database import open_database
from bot.storage.files import back_up, is_locked, locked, migrate
from harness.loopback_scene import until


async def lines(host, **settings):
    status, output = await host.run("check", **{"PSTRO_BACKUPS": "7"} | settings)
    assert status == 0, output
    return re.findall(r"(?m)^\w+ +(?:bot|backup): .*", output)


def everything_in(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


async def test_it_says_whether_the_bot_runs_and_when_it_last_made_a_backup(host):
    bot, backup = await lines(host)
    assert (bot, backup.startswith("note  backup: none made yet")) == ("note  bot: not running", True)
    assert everything_in(host.folder) == {}
    del host.environment["PSTRO_BACKUPS"]
    await host.start()
    await until(lambda: "backup: wrote" in host.log.read_text())
    (copy,) = daily_copies(host.database)
    when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(copy.stat().st_mtime))
    made = f"ok    backup: last made {when} UTC, as {copy}"
    assert await lines(host) == ["ok    bot: running", made]
    host.kill()
    await host.exited
    assert await lines(host) == ["note  bot: not running", made]


async def test_it_notes_backups_that_are_late_off_or_blocked(host):
    migrate(host.database)
    (host.folder / "backups").touch()
    assert "backups is not a folder" in (await lines(host))[1]
    (host.folder / "backups").unlink()
    write_copy(host.database, 86_400, lambda: False)
    assert re.match(r"note  backup: last made 1970-01-02 00:00 UTC.* One is due", (await lines(host))[1])
    assert re.match(r"note  backup: last made 1970.* is 0", (await lines(host, PSTRO_BACKUPS="0"))[1])


async def test_it_makes_no_lock_and_no_folder(host):
    migrate(host.folder / "other.db")
    back_up(host.folder / "other.db", host.database)
    before = everything_in(host.folder)
    await lines(host)
    assert everything_in(host.folder) == before


@pytest.mark.skipif(sys.platform == "win32", reason="there, looking takes no lock")
def test_a_bot_that_starts_while_check_looks_at_the_lock_waits_for_it(tmp_path, monkeypatch):
    import fcntl

    path, flock = tmp_path / "pstro.db", fcntl.flock
    looking, collided = threading.Event(), threading.Event()

    def flock_until_the_bot_collides(file, how):
        try:
            flock(file, how)
        except BlockingIOError:
            collided.set()
            raise
        if how & fcntl.LOCK_SH:
            looking.set()
            collided.wait(30)

    files.beside(path, ".lock").touch()
    monkeypatch.setattr(fcntl, "flock", flock_until_the_bot_collides)
    threading.Thread(target=is_locked, args=[path], daemon=True).start()
    assert looking.wait(30)
    with locked(path):
        assert collided.is_set() and is_locked(path)


async def test_a_bot_that_starts_while_check_reads_a_restored_database_waits_for_it(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.storage.database.BUSY_SECONDS", 0)
    migrate(tmp_path / "other.db")
    back_up(tmp_path / "other.db", path := tmp_path / "pstro.db")
    with closing(sqlite3.connect(path, check_same_thread=False)) as check:
        check.executescript("BEGIN; SELECT * FROM games")
        threading.Timer(0.2, check.rollback).start()
        async with open_database(path) as database:
            assert await database.read("PRAGMA journal_mode") == [("wal",)]


async def test_it_says_which_art_is_in_use_and_uploads_none(host):
    async def art(**settings):
        status, output = await host.run("check", **settings)
        assert status == 0, output
        return re.search(r"(?m)^\w+ +art: .*", output)[0]

    assert await art() == "ok    art: the bot's own emojis are in use"
    assert await art(PSTRO_ART="off") == "ok    art: plain emoji are in use, because PSTRO_ART is off"
    host.discord.world.emojis.popitem()
    assert (await art()).startswith("note  art: plain emoji are in use until")
    host.discord.fail("get_emojis", 403, 50001)
    assert re.match("note  art: .*failed: HTTP 403, code 50001", await art())
    assert "add_emoji" not in [call.route for call in host.discord.calls]
