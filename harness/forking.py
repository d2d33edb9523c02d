"""A host whose `pstro` processes skip the imports, which are most of a start, by forking."""

import asyncio
import atexit
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache

from harness.process import PSTRO, Host, environment


class ForkingHost(Host):
    """A host that forks its processes, unless a new interpreter would behave differently."""

    async def _launch(self, arguments, variables, output):
        *python, module = self.command
        if not hasattr(os, "fork") or tuple(python) != PSTRO[:-1] or not _fork_server().can_run(variables):
            return await super()._launch(arguments, variables, output)
        job = {"module": module, "arguments": arguments, "folder": self.folder, "environment": variables}
        return await _fork_server().fork(job, output)


class _ForkServer:
    """The running harness/fork_server.py, which all hosts of this process share."""

    def __init__(self):
        self._variables = environment()
        self._requests, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                (sys.executable, "-m", "harness.fork_server"),
                cwd=self._variables["PYTHONPATH"],
                env=self._variables,
                stdin=theirs,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        atexit.register(self._close)

    def can_run(self, variables):
        """Whether only settings differ. Any other variable might have been read by Python or an import."""
        different = {name for name, _ in variables.items() ^ self._variables.items()}
        return all(name.startswith(("PSTRO", "DISCORD", "PYTEST", "BENCH")) for name in different)

    async def fork(self, job, output):
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._requests, [b"!"], [theirs.fileno(), output])
        reader, writer = await asyncio.open_connection(sock=ours)
        writer.write(json.dumps(job, default=os.fspath).encode() + b"\n")
        pid = b""
        with suppress(ConnectionError):
            pid = await reader.readline()
        assert pid, f"the fork server failed: {self._close()}"
        return _Fork(int(pid), reader, writer)

    def _close(self):
        """End the server, and return what it printed."""
        atexit.unregister(self._close)
        self._requests.close()
        return self._process.communicate(timeout=30)[0].decode()


_fork_server = cache(_ForkServer)


class _Fork:
    """A forked process, with the methods of asyncio's `Process` that a host uses."""

    def __init__(self, pid, reader, writer):
        self.pid, self.returncode = pid, None
        self._exit = asyncio.create_task(self._read_status(reader, writer))

    async def _read_status(self, reader, writer):
        try:
            self.returncode = int(await reader.readline())
        finally:
            writer.close()

    async def wait(self):
        await asyncio.shield(self._exit)
        return self.returncode

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)
