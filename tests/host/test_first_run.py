"""With no token, at a real terminal."""

import signal

from harness.loopback.server import TOKEN
from tests.host.terminal import terminal_for


async def test_it_takes_a_token_unseen_checks_it_saves_it_and_starts(host):
    env_file = host.folder / ".env"
    env_file.write_text("# mine\nDISCORD_TOKEN=\nPSTRO_DB=games.db\n", encoding="utf-16")
    async with terminal_for(host) as terminal:
        await terminal.expect("Type 1 or 2", then_type="yes")
        await terminal.expect("Type 1 or 2", then_type="2")
        await terminal.expect("Token: ", then_type="wrong.token")
        await terminal.expect("rejected")
        await terminal.expect("Token: ", then_type=f' "{TOKEN}" ')
        await terminal.expect("https://discord.com/oauth2/authorize")
        await terminal.expect("shard 0: connected")
        host.process.send_signal(signal.SIGINT)
        assert await host.exited == 0
    assert TOKEN not in terminal.screen
    assert "wrong.token" not in terminal.screen
    assert env_file.read_text() == f"# mine\nPSTRO_DB=games.db\nDISCORD_TOKEN={TOKEN}\n"
    assert env_file.stat().st_mode & 0o777 == 0o600
    assert (host.folder / "games.db").exists()


async def test_it_offers_the_demo(host):
    async with terminal_for(host) as terminal:
        await terminal.expect("Type 1 or 2", then_type="1")
        await terminal.expect("This is a simulation")
        await terminal.expect("Play at http://127.0.0.1:")
        assert await host.stop() == 0
    assert "WARNING" not in terminal.screen
    assert not list(host.folder.iterdir())
    assert not host.discord.calls
