"""`main.py` in an uploaded folder, started from another folder as a hosting panel might."""

import ast
import asyncio
import os
import re
import shutil
import signal
import sys

import pytest

from bot.host.version import VERSION
from harness.loopback.server import TOKEN
from harness.process import NOWHERE, ROOT, Party
from tests.host.terminal import terminal_for


@pytest.fixture
def upload(host):
    """The uploaded folder. The host starts its main.py from the folder above, with no token of its own."""
    folder = host.folder / "upload"
    for name in ("bot", "cogs", "migrations"):
        shutil.copytree(ROOT / name, folder / name)
    host.command = (sys.executable, shutil.copy(ROOT / "main.py", folder))
    host.database = folder / "pstro.db"
    host.environment |= {"DISCORD_TOKEN": "", "PYTHONPATH": "", "PYTHONUNBUFFERED": ""}
    return folder


def run_first(host, code):
    """Have each of the host's processes run this code as Python starts."""
    (host.folder / "site").mkdir()
    (host.folder / "site" / "sitecustomize.py").write_text(code)
    host.environment["PYTHONPATH"] = str(host.folder / "site")


async def test_it_plays_backs_up_and_restores_in_its_own_folder(host, upload):
    (upload / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\n")
    (host.folder / ".env").write_text("DISCORD_TOKEN=another.bots\nPSTRO_DB=other.db\n")
    (upload / "backups").mkdir(exist_ok=True)
    await host.start()
    party = Party(host.discord, 1, variant="easy")
    await party.play(until=lambda: party.table.having("flip"))
    assert not party.finished
    assert (await host.run("backup", "backups/copy.db"))[0] == 0
    await party.play()
    assert await host.stop() == 0
    assert host.read("SELECT status FROM games") == [("finished",)]
    status, output = await host.run("restore", "backups/copy.db")
    assert (status, "Games: 0 in progress, 0 finished" in output) == (0, True), output
    assert host.read("SELECT status FROM games") == []
    assert {path.name for path in host.folder.iterdir()} == {".env", "pstro.log", "upload"}


async def test_it_runs_at_a_panels_console_with_the_panels_variables(host, upload):
    (upload / ".env").write_text("DISCORD_TOKEN=an.old.one\n")
    async with terminal_for(host, DISCORD_TOKEN=TOKEN, PSTRO_DB="games.db") as console:
        await console.expect("https://discord.com/oauth2/authorize")
        await console.expect("shard 0: connected")
        host.process.send_signal(signal.SIGINT)  # the panel's Stop
        assert await host.exited == 0
    assert (upload / "games.db").exists()


async def test_with_no_token_it_gives_a_panels_steps_and_asks_nothing(host, upload):
    (upload / ".env.txt").write_text(f"DISCORD_TOKEN={TOKEN}\n")
    async with terminal_for(host) as console:
        await console.expect(".env.txt is not read")
        await console.expect("file manager")
        await console.expect("Start the server again")
        assert await host.exited == 78
    assert not re.search("Type 1|pstro demo", console.screen)


async def test_it_reads_an_env_that_can_be_read_only_once(host, upload):
    os.mkfifo(env := upload / ".env")
    writer = await asyncio.create_subprocess_exec("sh", "-c", f"echo DISCORD_TOKEN={TOKEN} > '{env}'")
    try:
        await host.start()
    finally:
        if writer.returncode is None:
            writer.kill()
        await writer.wait()
    assert await host.stop() == 0


async def test_it_keeps_trying_the_network_at_a_panels_console(host, upload):
    async with terminal_for(host, DISCORD_TOKEN=TOKEN, PSTRO_API_BASE=NOWHERE) as console:
        await console.expect("keeps trying for five minutes")
        assert await host.stop() == 0


@pytest.mark.parametrize(
    ("arguments", "settings", "status", "words"),
    [
        (("check",), {}, 1, "FAIL  token"),
        (("usage", "--days", "0"), {}, 2, "must be a whole number"),
        ((), {"PSTRO_LOG_LEVEL": "loud"}, 78, "PSTRO_LOG_LEVEL must be"),
    ],
)
async def test_the_arguments_and_the_exit_status_are_pstros(host, upload, arguments, settings, status, words):
    found, output = await host.run(*arguments, **settings)
    assert (found, words in output, "Traceback" in output) == (status, True, False), output


async def test_the_version_is_the_uploaded_codes_and_not_an_installed_copys(host, upload):
    source = upload / "bot" / "host" / "version.py"
    source.write_text(source.read_text().replace(VERSION, "99.0"))
    status, output = await host.run("--version", PYTHONPATH=str(ROOT))
    assert (status, output.startswith("pstro 99.0,")) == (0, True), output


async def test_a_printed_line_is_not_held_in_a_buffer(host, upload):
    (upload / "bot" / "cli.py").write_text("import os\ndef main(**_): print('printed'); os._exit(0)")
    assert await host.run("usage") == (0, "printed\n")


async def test_an_old_python_gets_one_sentence(host, upload):
    run_first(host, "import sys; sys.version_info = (3, 10, 9)")
    status, output = await host.run()
    assert (status, bool(re.fullmatch(r"Pstro needs Python 3.11 or newer.*\n", output))) == (78, True), output


def test_python_2_can_parse_it():
    source = (ROOT / "main.py").read_text("ascii")
    too_new = (ast.JoinedStr, ast.AnnAssign, ast.FunctionDef, ast.Raise, ast.NamedExpr)
    assert not [node for node in ast.walk(ast.parse(source)) if isinstance(node, too_new)]


@pytest.mark.parametrize("missing", ["migrations", "cogs/night.py", "cogs/options.py"])
@pytest.mark.parametrize("arguments", [(), ("check",)])
async def test_an_incomplete_upload_gets_one_sentence(host, upload, missing, arguments):
    (upload / missing).rename(host.folder / "left out")
    # Or the checkout, if it is installed, would supply the module.
    run_first(host, "import sys; sys.meta_path[:] = [f for f in sys.meta_path if 'editable' not in repr(f)]")
    status, output = await host.run(*arguments, DISCORD_TOKEN=TOKEN)
    sentence = re.fullmatch(r"Pstro cannot load \S+, so upload all of its files .*", output.splitlines()[-1])
    assert (status, bool(sentence), "Traceback" in output) == (78, True, False), output


@pytest.mark.parametrize("package", ["dotenv", "discord", "PIL", "uvloop"])
async def test_a_missing_package_gets_one_sentence(host, upload, package):
    run_first(host, f"import sys; sys.modules[{package!r}] = None")
    status, output = await host.run(DISCORD_TOKEN=TOKEN)
    sentence = re.fullmatch(rf"Pstro cannot load {package}\b.*install requirements.txt.\n", output)
    assert (status, bool(sentence)) == (78, True), output
