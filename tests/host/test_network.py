"""The way out: certificates, a proxy, and what answers in Discord's place."""

import asyncio
import re
import shutil
import ssl
import subprocess
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from bot.host.network import client_options
from bot.settings import load_settings
from harness.loopback.server import TOKEN, Loopback
from harness.loopback_scene import until
from harness.process import Host, Party
from tests.host.hurried import HURRIED, pauses


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    folder = tmp_path_factory.mktemp("certificates")
    make = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=loopback"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate.pem"
    )
    for command in (make, "openssl rehash ."):
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "certificate.pem"


@pytest.fixture
async def secure(tmp_path, certificate):
    """A host whose Discord speaks TLS, and who trusts it."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_name("key"))
    async with Loopback().serving(tls) as discord:
        host = Host(discord, tmp_path)
        host.environment = {k: v for k, v in host.environment.items() if not k.upper().endswith("_PROXY")}
        host.environment["SSL_CERT_FILE"] = str(certificate)
        yield host
        if host.process:
            host.kill()
            await host.exited


class Proxy:
    """It wants a login, and leads only to the loopback Discord."""

    def __init__(self, discord):
        self.target, self.ports = urlsplit(discord.api_base), []

    async def tunnel(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if b64encode(b"ala:s@cret") not in head:
            writer.write(b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
            writer.close()
            return
        assert head.startswith(f"CONNECT {self.target.netloc} ".encode())
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target.port)
        self.ports.append(far_writer.get_extra_info("sockname")[1])
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))


async def pipe(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            writer.write(data)
    writer.close()


@pytest.fixture
async def proxy(secure):
    proxy = Proxy(secure.discord)
    server = await asyncio.start_server(proxy.tunnel, "127.0.0.1", 0)
    proxy.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield proxy
    server.close()


async def assert_explained(host, status, words, **settings):
    """Only a start that cannot reach Discord waits before it gives up, and `check` never does."""
    host.command = HURRIED
    for arguments, expected in ((), status), (("check",), 1):
        found, output = await host.run(*arguments, **settings)
        assert (found, words in output) == (expected, True), output
        assert sum(pauses(output)) == (300 if expected == 69 else 0), output
        assert not re.search(f"Traceback|Unclosed|Warning|cret|{TOKEN}", output)


async def test_requests_and_the_gateway_go_through_the_proxy(secure, proxy):
    secure.environment["https_proxy"] = f"http://ala:s%40cret@{proxy.address}"
    await secure.start()
    party = Party(secure.discord, 1, variant="easy")
    await party.play(until=lambda: party.table.having("flip"))
    await until(lambda: secure.discord.peers == set(proxy.ports))  # a new tunnel may still be shaking hands
    assert not re.search("cret|Warning|WARNING", secure.log.read_text())


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("http://ala:secret@{}", 78, "The proxy wants a login"),
        ("ala:secret@127.0.0.1:9", 69, "Cannot reach the proxy at 127.0.0.1:9"),
        ("socks5://ala:secret@{}", 78, "HTTPS_PROXY must be"),
    ],
)
async def test_a_fault_in_the_proxy_is_named(secure, proxy, address, status, words):
    await assert_explained(secure, status, words, HTTPS_PROXY=address.format(proxy.address))


@pytest.mark.parametrize(
    ("no_proxy", "used"),
    [
        *((hosts, True) for hosts in ("", "ample.test,api.example.test:1", "*.", "other.*.test", "api.*")),
        *((hosts, False) for hosts in ("a, .EXAMPLE.test", "*", "a,*", "a * b", "*.example.test")),
        *((hosts, False) for hosts in ("a example.test", "a,*example.test", "*.Example.test:443")),
    ],
)
async def test_no_proxy(tmp_path, no_proxy, used):
    given = {"PSTRO_API_BASE": "https://api.example.test", "HTTPS_PROXY": "127.0.0.1:9", "no_proxy": no_proxy}
    settings = load_settings(given | {"HTTP_PROXY": "127.0.0.1:9"}, tmp_path / ".env")
    options = client_options(settings)
    await options["connector"].close()
    assert ("proxy" in options, settings.warnings) == (used, ())


async def test_the_systems_store_decides_what_is_trusted(secure, certificate):
    secure.environment |= {"SSL_CERT_FILE": str(secure.folder / "none"), "SSL_CERT_DIR": str(secure.folder)}
    await assert_explained(secure, 78, "does not trust the certificate of 127.0.0.1")
    assert not secure.discord.calls
    status, output = await secure.run("check", SSL_CERT_DIR=str(certificate.parent))
    assert status == 0, output


async def test_anothers_certificate_is_named(secure):
    by_name = secure.discord.api_base.replace("127.0.0.1", "localhost")
    await assert_explained(secure, 69, "with another's certificate", PSTRO_API_BASE=by_name)


@pytest.mark.parametrize(
    ("route", "fault", "status", "words"),
    [
        ("gateway", {"status": 429, "html": True, "retry_after": 1800}, 69, "Wait 1800 seconds"),
        ("gateway", {"status": 200, "html": True}, 69, "such as a sign-in page"),
        ("gateway", {"status": 404}, 78, "not at PSTRO_API_BASE"),
        ("gateway|me", {"status": 503}, 69, "in trouble (HTTP 503)"),
        ("socket", {"status": 403}, 69, "Let WebSockets through"),
    ],
)
async def test_what_answers_in_discords_place_is_named(host, route, fault, status, words):
    host.discord.fail(route, times=99, **fault)
    await assert_explained(host, status, words)


async def test_a_gateway_lost_later_is_logged_without_a_traceback(host):
    host.discord.fail("socket", 403, skip=1)
    starting = asyncio.create_task(host.start())
    await until(lambda: host.log.exists() and "Let WebSockets through" in host.log.read_text())
    starting.cancel()
    assert "Traceback" not in host.log.read_text()
