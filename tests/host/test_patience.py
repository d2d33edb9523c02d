"""A start before Discord can be reached, as from cron at boot."""

import asyncio
import errno
import re
import signal
import socket
import ssl
from types import SimpleNamespace
from urllib.parse import urlsplit

import aiohttp
import pytest

from bot.host.problems import UNAVAILABLE, network_trouble
from bot.settings import Settings
from harness.loopback.server import TOKEN
from harness.loopback_scene import until
from harness.process import NOWHERE, Party
from tests.host.hurried import HURRIED, pauses
from tests.host.terminal import terminal_for
from tests.host.test_network import pipe

SAYS_SO = "keeps trying for five minutes"


async def start_until_logged(host, words):
    starting = asyncio.create_task(host.start())
    await until(lambda: host.log.exists() and words in host.log.read_text())
    return starting


async def test_it_connects_once_the_network_is_up(host):
    async def forward(reader, writer):
        far = await asyncio.open_connection("127.0.0.1", urlsplit(host.discord.api_base).port)
        await asyncio.gather(pipe(reader, far[1]), pipe(far[0], writer))

    with socket.socket() as closed:  # it refuses connections until it listens
        closed.bind(("127.0.0.1", 0))
        host.environment["PSTRO_API_BASE"] = f"http://127.0.0.1:{closed.getsockname()[1]}/api/v10"
        host.command = HURRIED
        (host.folder / "hold").touch()
        starting = await start_until_logged(host, "pause of")
        assert re.search(f"WARNING Cannot reach Discord .*{SAYS_SO}", host.log.read_text())
        async with await asyncio.start_server(forward, sock=closed):
            (host.folder / "hold").unlink()
            await starting
            assert await host.stop() == 0
    assert (pauses(host.log.read_text()), host.discord.identifies) == ([1], 1)


@pytest.mark.parametrize(
    ("route", "fault", "waits"),
    [
        ("gateway", {"status": 200, "html": True}, [1, 2, 4]),
        ("gateway", {"status": 502}, [1, 2, 4]),
        ("gateway", {"status": 503, "retry_after": 20}, [20, 20, 20]),
        ("gateway", {"status": 403, "html": True, "retry_after": 20}, [20, 20, 20]),
        ("gateway", {"status": 429, "retry_after": 2.5}, [2.5, 2.5, 4]),
        ("gateway", {"status": 429, "html": True, "retry_after": 90}, [90, 90, 90]),
        ("gateway", {"status": 429, "html": True}, [60, 60, 60]),
        ("gateway", {"status": 429, "html": True, "retry_after": 90, "skip": 1}, [90, 90, 90]),
        ("me", {"status": 503}, [1, 2, 4]),
        ("application", {"status": 429, "html": True, "retry_after": 30}, [30, 30, 30]),
        ("get_commands", {"reset": True, "times": 2}, [1]),  # aiohttp repeats such a request once
        ("socket", {"status": 503}, [1, 2, 4]),
        ("socket", {"status": 429}, [60, 60, 60]),
    ],
)
async def test_a_fault_that_passes_costs_one_log_line_and_no_login(host, route, fault, waits):
    host.command = HURRIED
    host.discord.fail(route, **{"times": 3} | fault)
    await host.start()
    party = Party(host.discord, 1, variant="easy")
    await party.play(until=lambda: party.table.having("flip"))
    assert await host.stop() == 0
    log = host.log.read_text()
    assert (pauses(log), host.discord.identifies) == (waits, 1), log
    assert log.count("WARNING") == log.count(SAYS_SO) == 1, log
    assert not re.search("Traceback|Unclosed|ERROR", log)


async def test_a_game_in_progress_outlasts_the_tries(host):
    await host.start()
    party = Party(host.discord, 1, variant="easy")
    await party.play(until=lambda: party.table.having("flip"))
    assert not party.finished
    await host.stop()
    host.command = HURRIED
    host.discord.fail("gateway", 503, skip=1, times=2)  # after the games were loaded
    await host.start()
    party.look_again()
    await party.play()
    assert host.read("SELECT status FROM games") == [("finished",)]
    assert pauses(host.log.read_text()) == [1, 2]


async def test_all_the_steps_share_five_minutes_and_it_ends_with_the_last_cause(host):
    host.command = HURRIED
    api, gateway = host.discord.fail("gateway", 503, times=10), host.discord.fail("socket", 403, times=99)
    status, output = await host.run()
    assert (status, sum(pauses(output)), max(pauses(output))) == (69, 300, 15), output
    assert (api.hits + gateway.hits, host.discord.identifies) == (24, 0)
    assert (output.count("WARNING"), output.count("games resumed")) == (2, 1)
    assert output.splitlines()[-1].startswith("Cannot open Discord's gateway (HTTP 403)")


async def test_it_asks_only_once_during_a_long_ban(host):
    host.command = HURRIED
    host.discord.fail("gateway", 429, html=True, retry_after=1800, times=99)
    status, output = await host.run()
    assert (status, pauses(output), len(host.discord.calls)) == (69, [300], 1)
    assert "Not asking again" in output


async def test_a_fault_that_waiting_cannot_mend_ends_the_tries(host):
    host.command = HURRIED
    host.discord.fail("gateway", 503)
    host.discord.fail("gateway", 401)
    status, output = await host.run()
    assert (status, pauses(output), "rejected DISCORD_TOKEN" in output) == (78, [1], True)


@pytest.mark.parametrize(("route", "number"), [("gateway", signal.SIGTERM), ("socket", signal.SIGINT)])
async def test_it_stops_cleanly_in_a_pause(host, route, number):
    banned = host.discord.fail(route, 429, html=True)  # for a real minute, which is more than a test is given
    starting = await start_until_logged(host, SAYS_SO)
    starting.cancel()
    host.process.send_signal(number)
    await until(host.exited.done)
    assert (await host.exited, banned.hits, host.discord.identifies) == (0, 1, 0)
    assert host.log.read_text().endswith("stopping\n")
    assert not host.database.with_name("pstro.db-wal").exists()


async def test_at_a_terminal_it_gives_up_at_once(host):
    async with terminal_for(host, DISCORD_TOKEN=TOKEN, PSTRO_API_BASE=NOWHERE) as terminal:
        await terminal.expect("Cannot reach Discord")
        await until(host.exited.done)
    assert (await host.exited, SAYS_SO in terminal.screen) == (69, False)


def test_what_a_computer_meets_as_it_boots_is_worth_waiting_for():
    """These cannot be had on loopback: no route, no name server, and a clock that is not set."""
    to = SimpleNamespace(host="discord.test", port=443, ssl=True, is_ssl=True)
    not_yet_valid = ssl.SSLCertVerificationError()
    not_yet_valid.verify_code = 9
    errors = (
        aiohttp.ClientConnectorError(to, OSError(errno.ENETUNREACH, "Network is unreachable")),
        aiohttp.ClientConnectorError(to, socket.gaierror(socket.EAI_AGAIN, "Temporary failure")),
        aiohttp.ClientConnectorCertificateError(to, not_yet_valid),
        TimeoutError(),
    )
    assert {network_trouble(Settings(), error).status for error in errors} == {UNAVAILABLE}
