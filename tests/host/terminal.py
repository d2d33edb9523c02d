"""A pseudo-terminal for the bot's process, to read from and to type at."""

import asyncio
import os
from contextlib import asynccontextmanager, suppress

import pytest

from harness.loopback_scene import until

pty = pytest.importorskip("pty")


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.screen, self._read_to = descriptor, "", 0

    def read(self):
        with suppress(OSError):
            self.screen += os.read(self.descriptor, 4096).decode()

    async def expect(self, words, then_type=None):
        await until(lambda: words in self.screen[self._read_to :])
        self._read_to = self.screen.index(words, self._read_to) + len(words)
        if then_type is not None:
            os.write(self.descriptor, f"{then_type}\n".encode())


@asynccontextmanager
async def terminal_for(host, **settings):
    ours, theirs = pty.openpty()
    terminal = Terminal(ours)
    environment = host.environment | {"DISCORD_TOKEN": "", "BROWSER": "true"} | settings
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    host.process = await asyncio.create_subprocess_exec(
        *host.command, cwd=host.folder, env=environment, start_new_session=True, **streams
    )
    host.exited = asyncio.create_task(host.process.wait())
    asyncio.get_running_loop().add_reader(ours, terminal.read)
    try:
        yield terminal
    finally:
        asyncio.get_running_loop().remove_reader(ours)
        os.close(ours)
        os.close(theirs)
