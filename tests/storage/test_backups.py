"""The backups that the bot makes by itself: when, how many, and what becomes of them when things go wrong."""

import asyncio
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.engine.store import StoreFailed
from bot.storage import daily_backups as writing
from bot.storage import erasure_of_copies, files
from bot.storage.copies import daily_copies, daily_name, made_at, own_copies
from bot.storage.erasure_of_copies import erase_from_copies
from bot.storage.files import back_up, check_every_page, migrate
from bot.storage.paths import beside, files_of
from bot.storage.restoring import restore
from harness.loopback_scene import PATIENCE_SECONDS, until
from harness.process import Party
from tests.storage.test_erasure import execute, files_naming, finished_game, forget
from tests.storage.test_files import ADD_GAME, spoil

HOUR, DAY = 3600, 24 * 3600
SOMEONE = 123456789012345678


async def keep(scene, backups, down_for=0):
    """Restart the bot with this PSTRO_BACKUPS."""
    scene.settings = replace(scene.settings, backups=backups)
    await scene.restart(down_for)


def copies(scene):
    return daily_copies(scene.settings.database)


def ages(scene, unit=DAY):
    return sorted(round((scene.time - made_at(copy)) / unit) for copy in copies(scene))


def add_copy(path, moment):
    return writing.write_copy(path, moment, lambda: False)


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


def set_free_space(monkeypatch, free):
    monkeypatch.setattr(writing.shutil, "disk_usage", lambda _: SimpleNamespace(free=free()))


@pytest.fixture
def held(monkeypatch):
    """Holds a backup once its pages are copied and before they are checked, until `release` is set."""
    gate = SimpleNamespace(reached=threading.Event(), release=threading.Event())

    def check(*arguments):
        gate.reached.set()
        assert gate.release.wait(PATIENCE_SECONDS)
        check_every_page(*arguments)

    monkeypatch.setattr(files, "check_every_page", check)
    yield gate
    gate.release.set()


async def begin_a_held_backup(scene, held):
    scene.bot.app.backups._keep = 7  # a restart would wait for it
    scene.bot.app.backups.look()
    await until(held.reached.is_set)


async def test_it_makes_one_at_the_start_and_one_a_day_and_keeps_the_newest(scene):
    await keep(scene, 3)
    await scene.wait(DAY - 1)
    assert ages(scene) == [1]
    await scene.wait(1)
    assert ages(scene) == [0, 1]
    await scene.wait(3 * DAY)
    assert ages(scene) == [0, 1, 2]
    assert sorted(copies(scene)[0].parent.iterdir()) == copies(scene)


async def test_a_backup_is_private_and_resumes_its_games(scene):
    await scene.begin(variant="easy")
    await keep(scene, 7)
    (copy,), path = copies(scene), scene.settings.database
    assert copy.relative_to(path.parent).as_posix().startswith("backups/pstro.db.daily-2027-01-15T08")
    assert [each.stat().st_mode & 0o077 for each in (copy, copy.parent)] == [0, 0]
    await scene.switch_off()
    path.unlink()
    restore(path, copy)
    await scene.switch_on()
    await scene.play()
    assert execute(path, "SELECT status FROM games") == [("finished",)]


async def test_a_crash_loop_rotates_nothing_away_and_a_late_start_catches_up(scene):
    await keep(scene, 2)
    for _ in range(4):
        await scene.restart(down_for=5 * HOUR, crash=True)
    assert ages(scene, HOUR) == [20]
    await scene.wait(4 * HOUR)
    assert ages(scene, HOUR) == [0, 24]
    await scene.restart(down_for=25 * HOUR)
    assert ages(scene, HOUR) == [0, 25]


async def test_with_0_none_is_made(scene):
    await scene.wait(2 * DAY)
    assert not scene.settings.database.with_name("backups").exists()


@pytest.mark.parametrize(("backups", "left"), [(0, []), (99, [0])])
async def test_none_is_kept_past_30_days_even_if_copying_has_renewed_its_date(scene, backups, left):
    old = add_copy(scene.settings.database, scene.time - 30 * DAY + 2.5 * HOUR)
    os.utime(old, (scene.time, scene.time))
    await keep(scene, backups)
    await scene.wait(HOUR)
    assert old.exists()
    await scene.wait(1.5 * HOUR - 1)
    assert ages(scene) == left


async def test_it_touches_only_the_copies_that_it_made(scene):
    path = scene.settings.database
    await scene.lobby()
    ours = add_copy(path, scene.time - 40 * DAY)
    others = [
        "pstro-2026-01-01-120000.db",
        "pstro-2026-01-01-120000.db.pstro-7.partial",
        "pstro.db",
        "pstro.db.format-1.bak",
        "pstro.db.daily-2026-99-99T000000Z.bak",
        f"{ours.name}.keep",
        f"my-{ours.name}",
        ours.name.replace("pstro.db", "other.db"),
        ours.name.replace("pstro.db", "pstro_db"),
        ours.name.replace("pstro.db", "other.db") + ".pstro-7.partial",
    ]
    for name in others:
        shutil.copy2(ours, ours.with_name(name))
    daily_name(path, DAY).mkdir()
    daily_name(path, 2 * DAY).symlink_to(others[0])
    before = {file: file.is_file() and file.read_bytes() for file in ours.parent.iterdir() if file != ours}
    await keep(scene, 1)
    await forget(scene, scene.members[0])
    await scene.wait(DAY)
    assert {file: file.is_file() and file.read_bytes() for file in before} == before
    assert ages(scene) == [0]


@pytest.mark.parametrize("fills", ["before", "meanwhile"])
async def test_a_full_disk_costs_a_warning_and_no_game_or_copy(scene, monkeypatch, caplog, fills):
    await keep(scene, 1)
    (good,) = copies(scene)
    if fills == "before":  # the copy would fit, but leave too little
        set_free_space(monkeypatch, lambda: writing.ROOM_FOR_GAMES + 1000)
    else:
        amounts = iter([1 << 40])
        set_free_space(monkeypatch, lambda: next(amounts, 1000))
    await scene.wait(DAY)
    (warning,) = warnings(caplog)
    assert re.search(r"too full: it has \d+ MB free.* needs 51 MB", warning)
    assert list(good.parent.iterdir()) == [good]
    await finished_game(scene)
    assert scene.table.having("rematch")
    set_free_space(monkeypatch, lambda: 1 << 40)
    await scene.wait(HOUR)
    assert ages(scene, HOUR) == [0]


async def test_a_write_that_fails_leaves_the_last_good_copy_alone(scene, monkeypatch, caplog):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    await keep(scene, 1)
    (good,) = copies(scene)
    monkeypatch.setattr(files, "check_every_page", full)
    await scene.wait(DAY + HOUR)
    assert ["disk is full" in warning for warning in warnings(caplog)] == [True, True]
    assert list(good.parent.iterdir()) == [good]


async def test_keeping_fewer_frees_a_full_disk_but_spares_the_newest_good_one(scene, monkeypatch):
    *_, damaged = [add_copy(scene.settings.database, scene.time - days * DAY) for days in (5, 4, 3, 2)]
    spoil(damaged, "games")
    os.utime(damaged, (scene.time, scene.time))  # the system's clock is not the scene's
    set_free_space(monkeypatch, lambda: 0)
    await keep(scene, 1)
    assert ages(scene) == [2, 3]


@pytest.mark.parametrize("obstacle", ["a file", "a broken link", "read-only"])
async def test_a_folder_that_cannot_be_used_is_warned_of_and_tried_again(
    scene, monkeypatch, caplog, obstacle
):
    folder = scene.settings.database.with_name("backups")
    if obstacle == "read-only":  # root may write anything, whatever its mode
        folder.mkdir()
        monkeypatch.setattr(os, "access", lambda path, _: path != folder)
    else:
        folder.touch() if obstacle == "a file" else folder.symlink_to("unmounted")
    await keep(scene, 7)
    (warning,) = warnings(caplog)
    words = {"a file": "not a folder", "a broken link": "a link to the missing unmounted"}
    assert f"{folder} is {words.get(obstacle, obstacle)}" in warning
    monkeypatch.setattr(os, "access", lambda *_: True) if obstacle == "read-only" else folder.unlink()
    await scene.wait(HOUR)
    assert ages(scene, HOUR) == [0]


async def test_copies_from_the_future_stop_no_backup_and_go_first(scene):
    for days in (400, 401):
        add_copy(scene.settings.database, scene.time + days * DAY)
    await keep(scene, 2)
    await scene.restart(crash=True)
    assert ages(scene) == [-401, 0]
    await scene.wait(DAY)
    assert ages(scene) == [0, 1]


@pytest.mark.parametrize("back", [10 * HOUR, 365 * DAY])
async def test_setting_the_clock_back_puts_off_no_backup(scene, back):
    await keep(scene, 7)
    await scene.wait(20 * HOUR)
    scene.clock.time_of_day = lambda: scene.time - back
    await scene.wait(4 * HOUR)
    assert len(copies(scene)) == 2


async def test_what_a_killed_bot_left_is_cleared_up(scene):
    path = scene.settings.database
    copy = add_copy(path, scene.time - HOUR)
    for ending in ("", "-journal"):
        beside(daily_name(path, scene.time), f".pstro-7.partial{ending}").write_text("half")
    write = "PRAGMA cache_size = 1; BEGIN; INSERT INTO nights VALUES (1, 1, hex(zeroblob(99999)), NULL)"
    die_in_mid_write = (
        f"import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.executescript({write!r}); os._exit(0)"
    )
    await asyncio.to_thread(subprocess.run, [sys.executable, "-c", die_in_mid_write, copy], check=True)
    for file in copy.parent.iterdir():
        os.utime(file, (scene.time, scene.time))  # the system's clock is not the scene's
    assert writing.newest_good(path, scene.time) is None
    await keep(scene, 7)
    assert list(copy.parent.iterdir()) == [copy] == [writing.newest_good(path, scene.time)]
    assert ages(scene, HOUR) == [1]


async def test_clicks_are_answered_while_a_backup_is_written(scene, held):
    await scene.lobby()
    await begin_a_held_backup(scene, held)
    lobby = scene.table.the("join")
    click = await scene.discord.click(scene.members[2], lobby, lobby.button("join"))
    await until(lambda: click.kind)
    assert (len(scene.state.players), copies(scene)) == (3, [])
    held.release.set()
    await scene.settle()
    assert len(copies(scene)) == 1


def test_writes_during_a_backup_do_not_start_it_again(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PAGES_A_STEP", 1)
    migrate(path := tmp_path / "pstro.db")
    pages = path.stat().st_size // 4096
    with closing(sqlite3.connect(path, isolation_level=None)) as bot:
        back_up(path, tmp_path / "copy.db", lambda: bot.execute(ADD_GAME, (1, "")).lastrowid > pages + 5)
    assert execute(tmp_path / "copy.db", "SELECT id FROM games") == []


async def test_a_shutdown_gives_up_the_copy_in_silence(scene, held, caplog):
    await begin_a_held_backup(scene, held)
    stopping = asyncio.create_task(scene.bot.app.shut_down())
    await until(lambda: scene.bot.app.services.shutting_down)
    held.release.set()
    await stopping
    assert (own_copies(scene.settings.database), warnings(caplog)) == ([], [])


async def test_sigterm_does_not_wait_for_a_copy_that_hangs_and_the_next_start_clears_it(host):
    hang = "import sys, time, bot.cli, bot.storage.files as f; f._copy = lambda *_: time.sleep(99)"
    usual, host.command = host.command, (sys.executable, "-c", f"{hang}; sys.exit(bot.cli.main())")
    del host.environment["PSTRO_BACKUPS"]
    await host.start()
    await until(lambda: own_copies(host.database))
    assert await asyncio.wait_for(host.stop(), 5) == 0
    host.command = usual
    await host.start()
    await until(lambda: "backup: wrote" in host.log.read_text())
    assert [copy.suffix for copy in own_copies(host.database)] == [".bak"]
    assert not re.search("Traceback|WARNING|ERROR", host.log.read_text())


async def test_forgetting_cleans_every_backup_and_keeps_its_date_and_leaves_it_restorable(scene):
    path, (ala, bartek) = scene.settings.database, scene.members[:2]
    await finished_game(scene)
    await keep(scene, 7)
    await scene.wait(DAY)
    dates = {copy: copy.stat().st_mtime for copy in copies(scene)}
    assert {copy.name for copy in dates} < set(files_naming(scene, ala))
    assert "nothing stored" in await forget(scene, ala)
    assert files_naming(scene, ala) == files_naming(scene, scene.world.dm(ala.id)) == []
    assert {copy: copy.stat().st_mtime for copy in copies(scene)} == pytest.approx(dates, abs=1)
    await scene.switch_off()
    restore(path, copies(scene)[0])
    await scene.switch_on()
    assert "1 game" in (await scene.slash(bartek, "stats")).text


async def test_forgetting_reaches_a_backup_that_is_being_written(scene, held):
    path, (ala, bartek) = scene.settings.database, scene.members[:2]
    await finished_game(scene)
    question = await scene.slash(ala, "forget")
    await begin_a_held_backup(scene, held)
    click = await scene.discord.click(ala, question, question.button("forget"))
    await until(lambda: not execute(path, "SELECT 1 FROM seats WHERE user_id = ?", ala.id))
    held.release.set()
    await scene.outcome(click)
    assert "nothing stored" in question.text
    assert files_naming(scene, ala) == []
    (copy,) = copies(scene)
    assert copy.name in files_naming(scene, bartek)


def marker(scene):
    return beside(scene.settings.database, ".erasing")


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]


def take_the_disk_away(scene):
    """Leave `backups` as a broken link, and return what mends it."""
    folder = scene.settings.database.with_name("backups")
    away = folder.rename(folder.with_name("away"))
    folder.symlink_to("disk")
    return lambda: away.rename(folder.with_name("disk"))


async def test_forgetting_waits_for_a_folder_that_cannot_be_listed(scene, caplog):
    ala = scene.members[0]
    await finished_game(scene)
    await keep(scene, 7)
    (copy,), mount = copies(scene), take_the_disk_away(scene)
    assert "except for traces" in await forget(scene, ala)
    await scene.wait(12)
    assert errors(caplog) == [f"database: make {copy.parent} readable: someone asked to be forgotten"]
    assert (files_naming(scene, ala), marker(scene).read_bytes()) == ([copy.name], b"")
    mount()
    await scene.wait(6)
    assert (files_naming(scene, ala), copies(scene), marker(scene).exists()) == ([], [copy], False)


async def test_a_file_in_the_folders_place_keeps_nobody_waiting(scene):
    scene.settings.database.with_name("backups").touch()
    assert "nothing stored" in await forget(scene, scene.members[0])
    assert not marker(scene).exists()


async def test_an_erasure_that_the_database_refuses_leaves_no_marker(scene, monkeypatch):
    async def refuse(*_):
        raise StoreFailed("disk full")

    with monkeypatch.context() as patch, pytest.raises(StoreFailed):
        patch.setattr(scene.database, "run", refuse)
        await scene.bot.app.eraser.forget(SOMEONE)
    assert not marker(scene).exists()


async def cut_an_erasure_short(scene):
    """Stop the bot between the database and the copies. Returns a daily copy and one beside the database."""
    await finished_game(scene)
    path, app = scene.settings.database, scene.bot.app
    daily = add_copy(path, scene.time - HOUR)
    back_up(path, other := beside(path, ".format-6.bak"))
    async with app.eraser.copies_lock:
        app.tasks.spawn(app.eraser.forget(scene.members[0].id))
        await until(lambda: app.eraser.copies_lock._waiters)
        await app.tasks.cancel()
    return daily, other


async def test_after_an_erasure_is_cut_short_a_fresh_backup_replaces_the_others(scene, caplog):
    _, other = await cut_an_erasure_short(scene)
    await keep(scene, 7)
    assert (ages(scene, HOUR), marker(scene).exists()) == ([0], False)
    assert files_naming(scene, scene.members[0]) == [other.name]
    assert [f"delete {other}:" in error for error in errors(caplog)] == [True]
    await scene.wait(DAY)
    assert ages(scene) == [0, 1]


async def test_they_stay_until_the_fresh_one_is_whole(scene, monkeypatch):
    daily, _ = await cut_an_erasure_short(scene)
    set_free_space(monkeypatch, lambda: 0)
    await keep(scene, 7)
    await forget(scene, scene.members[1])  # which must not take the marker with it
    assert (copies(scene), marker(scene).exists()) == ([daily], True)
    set_free_space(monkeypatch, lambda: 1 << 40)
    await scene.wait(HOUR)
    assert (ages(scene, HOUR), marker(scene).exists()) == ([0], False)


@pytest.mark.parametrize("disk", ["here", "away"])
async def test_with_0_the_log_names_them_instead(scene, caplog, disk):
    daily, other = await cut_an_erasure_short(scene)
    if disk == "away":
        take_the_disk_away(scene)
    await keep(scene, 0)
    named = (other, daily if disk == "here" else daily.parent)
    assert [f" {each}:" in error for each, error in zip(named, errors(caplog), strict=True)] == [True, True]
    assert {daily.name, other.name} == set(files_naming(scene, scene.members[0]))
    assert not marker(scene).exists()


@pytest.mark.parametrize("size", [0, 5000])
async def test_a_backup_that_was_cut_short_does_not_put_off_the_next(scene, size):
    os.truncate(empty := add_copy(scene.settings.database, scene.time - HOUR), size)
    os.utime(empty, (scene.time, scene.time))  # the system's clock is not the scene's
    await keep(scene, 7)
    assert ages(scene, HOUR) == [0, 1]


@pytest.fixture
def copy_with_free_pages(tmp_path):
    """A daily backup that names someone only in its free pages, so that it takes a vacuum."""
    migrate(path := tmp_path / "pstro.db")
    with closing(sqlite3.connect(copy := add_copy(path, DAY))) as connection:
        connection.executescript(
            f"PRAGMA secure_delete = OFF; INSERT INTO nights VALUES (1, 1, '{f'{SOMEONE},' * 9000}', NULL);"
            "DELETE FROM nights"
        )
    return copy


@pytest.mark.parametrize("trouble", ["a full disk", "a shutdown"])
def test_a_backup_that_cannot_be_cleaned_just_now_is_kept(copy_with_free_pages, monkeypatch, trouble):
    copy, connect, begun = copy_with_free_pages, sqlite3.connect, []

    class Troubled(sqlite3.Connection):
        def set_progress_handler(self, handler, _):
            begun.append(True)
            super().set_progress_handler(handler, 1)

        def execute(self, sql, *values):
            if sql == "VACUUM":  # SQLite's own "database or disk is full"
                super().execute("PRAGMA max_page_count = 1")
                super().execute("INSERT INTO nights VALUES (1, 1, hex(zeroblob(9e6)), NULL)")
            return super().execute(sql, *values)

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", lambda *given, **more: connect(*given, **more, factory=Troubled))
        assert erase_from_copies([copy], SOMEONE, lambda: trouble == "a shutdown" and bool(begun)) == [copy]
    check_every_page(copy)
    assert erase_from_copies([copy], SOMEONE) == []
    assert (b"%d" % SOMEONE in copy.read_bytes(), copy.stat().st_mtime) == (False, DAY)


def test_an_id_across_two_chunks_is_found(tmp_path):
    copy = tmp_path / "pstro.db.7.partial"
    copy.write_bytes(bytes(erasure_of_copies.CHUNK - 4) + SOMEONE.to_bytes(8))
    assert (erase_from_copies([copy], SOMEONE), copy.exists()) == ([], False)


def restore_command(output):
    assert "Traceback" not in output
    return shlex.split(
        re.search(r"is damaged .* newest good backup is from .*`pstro (restore .+)`", output)[1]
    )


async def test_a_refusal_names_the_newest_good_backup_and_its_command_works(host):
    host.database = host.folder / "Ala's games" / "pstro.db"
    host.environment["PSTRO_DB"] = "Ala's games/pstro.db"
    host.database.parent.mkdir()
    migrate(host.database)
    *_, good, damaged, empty = [
        add_copy(host.database, time.time() - days * DAY) for days in (-9, 4, 3, 2, 1)
    ]
    os.truncate(empty, 0)
    for each in (damaged, host.database):
        spoil(each, "ratings_by_user")
    for arguments, expected in ((), 78), (("check",), 1), (("backup", "copy.db"), 78):
        status, output = await host.run(*arguments)
        assert (status, restore_command(output)) == (expected, ["restore", str(good)])
    assert (await host.run(*restore_command(output)))[0] == 0
    await host.start()


async def lose_the_database(host):
    """Run the bot once and delete its database. Returns the daily backup that is left."""
    await host.start()
    await host.stop()
    copy = add_copy(host.database, time.time() - 2 * DAY)
    for file in files_of(host.database):
        file.unlink(missing_ok=True)
    return copy


async def test_a_missing_database_is_refused_until_it_is_restored(host):
    copy = await lose_the_database(host)
    dated = f"dated {writing.in_utc(made_at(copy))},"
    os.utime(copy)  # as an upload does
    os.truncate(empty := shutil.copy(copy, daily_name(host.database, time.time() - HOUR)), 0)
    for arguments, expected in ((), 78), (("check",), 1):
        status, output = await host.run(*arguments)
        assert (status, restore_command(output)) == (expected, ["restore", str(copy)])
        assert ("missing; to start afresh, delete pstro.db.lock" in output, empty.name in output) == (
            True,
            False,
        )
    assert not host.database.exists()
    status, output = await host.run(*restore_command(output))
    assert (status, dated in output, "stored again, unless" in output) == (0, True, True), output
    await host.start()


@pytest.mark.parametrize("moved", ["the lock", "the backup"])
async def test_a_fresh_start_is_allowed_and_warns_of_a_backup_that_it_will_replace(host, moved):
    copy = await lose_the_database(host)
    (copy if moved == "the backup" else beside(host.database, ".lock")).unlink()
    await host.start()
    named = re.findall(r"WARNING.* starts empty.*`pstro restore (.+)`", host.log.read_text())
    assert named == ([str(copy)] if moved == "the lock" else [])


@pytest.mark.parametrize("erasing", [False, True])
async def test_a_new_database_pushes_out_no_backup_until_a_game_is_finished(scene, caplog, erasing):
    path = scene.settings.database
    await finished_game(scene)
    await keep(scene, 1)
    (good,) = copies(scene)
    await scene.switch_off()
    for file in (*files_of(path), beside(path, ".lock")):
        file.unlink(missing_ok=True)
    if erasing:
        marker(scene).touch()
    scene.time, scene.room = scene.time + 2 * DAY, scene.world.new_room()
    await scene.switch_on()
    await scene.restart(down_for=DAY)
    assert copies(scene) == [good] and f"`pstro restore {good}`" in warnings(caplog)[-1]
    await finished_game(scene)
    await scene.wait(HOUR)
    assert ages(scene) == [0]


async def test_a_database_whose_only_game_was_erased_is_not_taken_for_a_lost_one(scene, ala):
    await ala.play_daily()
    await keep(scene, 7)
    mount = take_the_disk_away(scene)
    assert "except for traces" in await forget(scene, ala.person)
    await scene.switch_off()
    mount()
    await scene.switch_on()
    assert (files_naming(scene, ala.person), marker(scene).exists()) == ([], False)


async def test_nor_is_one_whose_only_server_was_purged(scene, caplog):
    await finished_game(scene)
    await keep(scene, 7)
    await scene.bot.app.eraser.note_departure(scene.room.guild_id, scene.time - 30 * DAY)
    await scene.bot.app.eraser.purge_expired(scene.time)
    await scene.wait(DAY)
    assert await scene.database.read("SELECT id FROM games") == []
    assert (ages(scene), warnings(caplog)) == ([0, 1], [])


async def test_check_and_restore_name_the_backup_of_a_database_that_is_gone(host):
    copy = await lose_the_database(host)
    beside(host.database, ".lock").unlink()
    os.truncate(shutil.copy(copy, daily_name(host.database, time.time() - HOUR)), 5000)
    _, output = await host.run("check")
    assert re.search(r"note  database: .* will start empty.*`pstro restore (.+)`", output)[1] == str(copy)
    assert f"backup: last made {writing.in_utc(made_at(copy))}" in output
    for typed in (copy.name, "backups/"):
        status, output = await host.run("restore", typed)
        assert (status, f"`pstro restore {copy}`" in output) == (78, True)


async def test_a_backup_by_hand_never_takes_the_folders_place(host):
    migrate(host.database)
    assert (await host.run("backup", "backups"))[0] == 0
    assert [file.suffix for file in (host.folder / "backups").iterdir()] == [".db"]


async def test_damage_found_while_running_names_it_too(host):
    del host.environment["PSTRO_BACKUPS"]
    await host.start()
    await until(lambda: "backup: wrote" in host.log.read_text())
    host.database.unlink()
    await Party(host.discord, 1).act()
    assert await asyncio.wait_for(host.exited, PATIENCE_SECONDS) == 78
    assert restore_command(host.log.read_text()) == ["restore", *map(str, daily_copies(host.database))]


async def test_damage_that_a_backup_meets_stops_the_writes_and_replaces_no_copy(scene, caplog):
    await keep(scene, 1)
    good = copies(scene)
    assert await scene.database.empty_wal()
    spoil(scene.settings.database, "ratings_by_user")
    scene.bot.app._tidy_alarm.set(scene.time + 2 * DAY)  # so that nothing else meets it first
    await scene.wait(DAY)
    await until(lambda: scene.database.guard._damage)
    assert (own_copies(scene.settings.database), "damaged" in warnings(caplog)[0]) == (good, True)
