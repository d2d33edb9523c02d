"""The real process: starting, failing to start, being stopped and being killed."""

import asyncio
import re
import shutil
import subprocess
import sys
from importlib import metadata
from urllib.parse import parse_qs, urlsplit

import pytest
from packaging.requirements import Requirement

from bot.host.version import VERSION
from harness.kills import KilledGame
from harness.loopback.server import TOKEN
from harness.loopback.world import CREATE_THREADS, NEEDED
from harness.loopback_scene import until
from harness.process import NOWHERE, ROOT, Party, open_host
from tests.host.hurried import HURRIED, pauses


@pytest.mark.parametrize(
    "moment", ["lobby", "envelope", "card", "private card", "table", "response", "result"]
)
async def test_sigkill(host, moment):
    await host.start()
    game = KilledGame(host, moment, seed=1)
    await game.play()
    assert game.kills == 1


async def test_people_who_say_ready_on_their_cards_play_a_whole_game(host):
    await host.start()
    await Party(host.discord, 1, 3, variant="easy").play()
    ready = [each for each in host.discord.world.interactions.values() if each.custom_id.endswith(":ready")]
    assert [each.room.type for each in ready] == [1, 1, 1]
    assert host.read("SELECT status FROM games") == [("finished",)]


async def test_sigterm_finishes_the_work_in_hand_and_exits_0(host):
    await host.start()
    party = Party(host.discord, 1, variant="easy")
    await party.play(until=lambda: party.table.having("join"))
    gate = asyncio.Event()
    held = host.discord.fail("callback", gate=gate)
    joining = await party.act()
    await until(lambda: held.hits)
    host.process.terminate()
    await until(lambda: "stopping" in host.log.read_text())
    late = await host.discord.slash(joining.person, party.room, "rules")
    assert "restarting" in (await late.answered).private[0].text
    gate.set()
    assert await host.exited == 0
    assert joining.kind == 7
    assert not host.database.with_name("pstro.db-wal").exists()
    await host.start()
    await party.play()
    assert "Traceback" not in host.log.read_text()


async def test_it_registers_its_commands_and_logs_an_invite_link_but_no_token(host):
    host.environment["PSTRO_LOG_LEVEL"] = "debug"
    await host.start()
    await Party(host.discord, 1, variant="easy").play()
    log = host.log.read_text()
    assert [command["name"] for command in host.discord.world.commands] == ["pstro"]
    asked = parse_qs(urlsplit(re.search(r"https://discord.com/oauth2\S+", log)[0]).query)
    assert (asked["permissions"], asked["scope"]) == (
        [str(NEEDED | CREATE_THREADS)],
        ["bot applications.commands"],
    )
    assert not re.search(f"{TOKEN}|xxxxxxxx|purple|yellow", log)


async def test_it_waits_when_the_days_logins_run_low(host):
    host.discord.logins_left = 100
    starting = asyncio.create_task(host.start())
    await until(
        lambda: host.log.exists() and "100 logins are left today: waiting 360 s" in host.log.read_text()
    )
    starting.cancel()
    assert await host.stop() == 0
    assert host.discord.identifies == 0


async def test_a_second_process_refuses_to_start(host):
    await host.start()
    status, output = await host.run()
    assert status == 78
    assert "Another Pstro process" in output
    assert host.discord.identifies == 1


@pytest.mark.parametrize(
    ("settings", "close_code", "status", "words"),
    [
        ({"DISCORD_TOKEN": ""}, None, 78, "DISCORD_TOKEN is not set. To get one:\n  1. Open"),
        ({"DISCORD_TOKEN": "wrong.secret"}, None, 78, "rejected DISCORD_TOKEN. Get a new one:\n  1. Open"),
        ({"DISCORD_TOKEN": "wrong.secret"}, None, 78, "set as a variable, which wins over .env"),
        ({"PSTRO_API_BASE": NOWHERE}, None, 69, "Cannot reach Discord"),
        ({"PSTRO_REVEAL_SECONDS": "99"}, None, 78, "PSTRO_REVEAL_SECONDS must be a number from 0.05 to 30"),
        ({"PSTRO_DB": "/dev/null/pstro.db"}, None, 78, "PSTRO_DB"),
        ({}, 4004, 78, "rejected DISCORD_TOKEN"),
        ({}, 4011, 78, "too few shards"),
        ({}, 4014, 78, "intents"),
    ],
)
async def test_what_stops_it_is_explained_without_a_traceback(host, settings, close_code, status, words):
    host.discord.close_code, host.command = close_code, HURRIED
    exit_status, output = await host.run(**settings)
    assert (exit_status, words in output) == (status, True), output
    assert sum(pauses(output)) == (300 if status == 69 else 0), output
    assert not re.search(f"Traceback|Unclosed|wrong.secret|{TOKEN}", output)


async def test_a_backup_taken_while_it_runs_resumes_its_games(host):
    await host.start()
    party = Party(host.discord, 1, variant="easy")
    await party.play(until=lambda: party.table.having("flip"))
    assert not party.finished
    assert (await host.run("backup", "copy.db"))[0] == 0
    await host.stop()
    host.database = host.folder / "copy.db"
    host.environment["PSTRO_DB"] = "copy.db"
    await host.start()
    party.look_again()
    await party.play()
    assert host.read("SELECT status FROM games") == [("finished",)]


@pytest.mark.parametrize(
    ("target", "words"),
    [("pstro.db", "the database itself"), ("pstro.log", "left alone"), ("pstro.log/", "not a folder")],
)
async def test_a_backup_overwrites_nothing_else(host, target, words):
    await host.start()
    status, output = await host.run("backup", target)
    assert (status, words in output) == (78, True), output


async def test_a_backup_makes_the_folder_that_a_slash_asks_for(host):
    await host.start()
    assert (await host.run("backup", "saved/"))[0] == 0
    assert len(list((host.folder / "saved").glob("pstro-*.db"))) == 1


async def test_check_gives_a_line_each_with_the_fix(host):
    async def verdicts(**settings):
        status, output = await host.run("check", **settings)
        assert TOKEN not in output
        return status, " ".join(line.split()[0] for line in output.splitlines()), output

    assert (await verdicts())[:2] == (0, "ok ok ok note ok ok note note ok")
    assert not host.database.exists()
    await host.start()
    status, found, output = await verdicts(PSTRO_LOGLEVEL="debug")
    assert (status, found) == (0, "note ok ok ok ok ok ok note ok")
    assert "Did you mean PSTRO_LOG_LEVEL?" in output
    assert "intact, format" in output
    await host.stop()
    with host.database.open("r+b") as file:
        file.seek(4096 * 2)
        file.write(b"\xff" * 4096)
    status, found, output = await verdicts(DISCORD_TOKEN="wrong")
    assert (status, found) == (1, "ok FAIL ok skip skip FAIL note note skip")
    assert "restore a backup" in output


async def test_each_command_runs_in_a_new_interpreter(tmp_path):
    """The other tests fork a process that has imported everything, which would hide a circle of imports."""
    async with open_host(tmp_path) as host:
        await host.start()
        assert await host.stop() == 0
        for arguments in (("backup", "copy.db"), ("restore", "copy.db"), ("usage",), ("--version",)):
            status, output = await host.run(*arguments)
            assert status == 0, output


async def test_letters_that_the_terminal_or_the_locale_lacks_give_no_traceback(host):
    (host.folder / ".env").write_text("PSTRO_DB=żółw.db", encoding="utf-8")
    status, output = await host.run("check", PYTHONIOENCODING="ascii")
    assert (status, "will be created" in output) == (0, True), output
    status, output = await host.run("check", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert "PSTRO_DB must be" in output or sys.platform != "linux"  # elsewhere file names are always Unicode


async def test_the_wheel_runs_outside_the_checkout_in_polish(host):
    source = host.folder / "source"
    source.mkdir()
    for name in re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text()):  # all that Docker gets
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", host.folder, source]
    await asyncio.to_thread(subprocess.run, build, check=True, capture_output=True)
    shutil.unpack_archive(next(host.folder.glob("*.whl")), host.folder / "site", "zip")
    wheel = next(metadata.distributions(name="pstro", path=[str(host.folder / "site")]))
    needed = {Requirement(each) for each in wheel.requires if "extra ==" not in each}
    listed = re.findall(r"(?m)^\w.*", (ROOT / "requirements.txt").read_text())
    assert (wheel.version, needed) == (VERSION, set(map(Requirement, listed)))
    host.environment["PYTHONPATH"] = str(host.folder / "site")
    where = "import bot, sys; from bot.cli import main; print(bot.__file__, flush=True); sys.exit(main())"
    host.command = (sys.executable, "-c", where)
    await host.start()
    party = Party(host.discord, 1, variant="easy", language="pl")
    await party.play()
    assert host.log.read_text().startswith(str(host.folder / "site"))
    assert "punkt" in party.table.the("rematch").text
