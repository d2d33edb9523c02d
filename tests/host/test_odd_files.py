"""A pipe, a device or a broken link where a file should be gets one sentence, from every command."""

import os
import socket
import sys
from contextlib import chdir

import pytest

from bot.settings import BadSettings, load_settings
from bot.storage.files import UnusableDatabase, back_up, check_wal, migrate, read_version
from bot.storage.guard import check_header
from harness.loopback_scene import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs pipes, sockets and links")

COMMANDS = [(), ("check",), ("backup", "copy.db"), ("restore", "good.db"), ("usage",)]
KINDS = ["a pipe", "a loop of links", "a link to the missing", "a socket", "a device", "a folder"]


@pytest.fixture
def make():
    """Put something that is no file at a path. The device is a terminal of the test's own."""
    terminal = os.openpty()

    def make(path, kind):
        path.unlink(missing_ok=True)
        links = {"a loop of links": path.name, "a link to the missing": "unmounted/pstro.db"}
        if kind == "a pipe":
            os.mkfifo(path)
        elif kind == "a folder":
            path.mkdir()
        elif kind == "a socket":
            with chdir(path.parent), socket.socket(socket.AF_UNIX) as listener:  # its path must be short
                listener.bind(path.name)
        else:
            path.symlink_to(links.get(kind) or os.ttyname(terminal[1]))

    yield make
    for descriptor in terminal:
        os.close(descriptor)


async def assert_one_sentence(host, words, commands=COMMANDS):
    before = sorted(host.folder.iterdir())
    for arguments in commands:
        status, output = await host.run(*arguments)
        checking = arguments == ("check",)
        (line,) = [line for line in output.splitlines() if line.startswith("FAIL") or not checking]
        assert (status, words in line, ". " in line) == (1 if checking else 78, True, False), output
    assert sorted(host.folder.iterdir()) == before


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "name", ["pstro.db", "pstro.db-wal", "pstro.db-shm", "pstro.db-journal", "pstro.db.lock"]
)
def test_whatever_opens_a_database_refuses_first(tmp_path, make, name, kind):
    for each in (path := tmp_path / "pstro.db", good := tmp_path / "good.db"):
        migrate(each)
    make(tmp_path / name, kind)
    for use in (
        read_version,
        check_wal,
        check_header,
        lambda p: back_up(p, good),
        lambda p: back_up(good, p),
    ):
        with pytest.raises(UnusableDatabase, match=f"{name} is {kind}"):
            use(path)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *(("pstro.db", kind) for kind in KINDS[:3]),
        ("pstro.db-wal", "a pipe"),
        ("pstro.db.lock", "a loop of links"),
        (".env", "a loop of links"),
    ],
)
async def test_every_command_says_so(host, make, name, kind):
    for each in (host.database, host.folder / "good.db"):
        migrate(each)
    make(host.folder / name, kind)
    await assert_one_sentence(host, f"{name} is {kind}")


@pytest.mark.parametrize("kind", KINDS[:5])
async def test_so_does_the_path_of_a_backup(host, make, kind):
    migrate(host.database)
    make(host.folder / "odd", kind)
    await assert_one_sentence(host, f"odd is {kind}", [("backup", "odd"), ("restore", "odd")])


@pytest.mark.parametrize("kind", KINDS[1:3])
async def test_so_does_a_folder_on_the_way(host, make, kind):
    make(host.folder / "data", kind)
    host.environment["PSTRO_DB"] = "data/pstro.db"
    await assert_one_sentence(host, f"data is {kind}", COMMANDS[:2])


async def test_a_link_to_a_database_works_and_has_its_backups_beside_the_real_file(host):
    (host.folder / "disk").mkdir()
    migrate(host.folder / "disk/real.db")
    host.database.symlink_to("disk/real.db")
    del host.environment["PSTRO_BACKUPS"]
    await host.start()
    await until(lambda: "backup: wrote" in host.log.read_text())
    status, output = await host.run("check")
    assert (status, "bot: running" in output, "disk/backups/real.db.daily" in output) == (0, True, True)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "a device"])
def test_an_env_that_is_no_file_is_named(tmp_path, make, monkeypatch, kind):
    monkeypatch.setattr("bot.settings._PIPE_QUIET_SECONDS", 0)
    make(tmp_path / ".env", kind)
    with pytest.raises(BadSettings, match=f".env is {kind}"):
        load_settings({}, tmp_path / ".env")


@pytest.mark.parametrize("endless", [False, True])
async def test_a_huge_env_is_refused_with_the_limit(host, endless):
    env = host.folder / ".env"
    env.symlink_to("/dev/zero") if endless else env.write_text("A=1\n" * 2_500_000)
    await assert_one_sentence(host, ".env is over the limit of 256 kB", COMMANDS[:2])
