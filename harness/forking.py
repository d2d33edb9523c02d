"""A host whose `pstro` processes are forked from one that has done the imports, which are most of a start."""

import asyncio
import importlib
import os
import signal
import sys

from harness.process import Host

# It holds no connection, file or thread of the bot's, so each fork starts as cold as any other process.
_PARENT = "from harness.forking import serve_forks; serve_forks()"


class ForkingHost(Host):
    _parent = None

    async def _launch(self):
        if self._parent is None:
            with self.log.open("ab") as log:
                self._parent = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-c", _PARENT),
                    cwd=self.folder,
                    env=self.environment,
                    stdin=asyncio.subprocess.PIPE,
                    stdout=asyncio.subprocess.PIPE,
                    stderr=log,
                )
        self._parent.stdin.write(b"\n")
        return _Fork(int(await self._parent.stdout.readline()), self._parent.stdout)

    async def close(self):
        await super().close()
        if self._parent:
            self._parent.stdin.close()
            await self._parent.wait()


class _Fork:
    def __init__(self, pid, statuses):
        self.pid, self.returncode, self._statuses = pid, None, statuses

    async def wait(self):
        self.returncode = int(await self._statuses.readline())
        return self.returncode

    def kill(self):
        self._signal(signal.SIGKILL)

    def terminate(self):
        self._signal(signal.SIGTERM)

    def _signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)


def serve_forks():
    """For each line of input: starts a bot, prints its id, and later its exit status."""
    for module in ("bot.host.serve", "bot.host.first_run", "uvloop", "PIL.PngImagePlugin"):
        importlib.import_module(module)
    main = importlib.import_module("bot.cli").main
    while sys.stdin.readline():
        if not (pid := os.fork()):
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            sys.exit(main([]))
        print(pid, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
