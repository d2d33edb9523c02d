"""The real `pstro` process on the loopback Discord, and people who play against it in real time."""

import asyncio
import os
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from harness.loopback.server import TOKEN, Loopback
from harness.loopback_scene import PATIENCE_SECONDS, public
from harness.reading import Player

ROOT = Path(__file__).parents[1]
PSTRO = (sys.executable, "-m", "bot")
NOWHERE = "http://127.0.0.1:9/api/v10"


def environment(api_base=NOWHERE, **settings):
    """The variables for a `pstro` process. Its API is always a local address, never the real Discord."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("PSTRO", "DISCORD"))
    }
    return inherited | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "PSTRO_API_BASE": api_base} | settings


class Host:
    """A folder in which `pstro` is started, stopped, killed and given its other commands."""

    def __init__(self, discord, folder, command=PSTRO, reveal=0.05):
        self.discord, self.folder, self.command = discord, folder, command
        self.database, self.log = folder / "pstro.db", folder / "pstro.log"
        self.environment = environment(
            discord.api_base, DISCORD_TOKEN=TOKEN, PSTRO_REVEAL_SECONDS=str(reveal), PSTRO_BACKUPS="0"
        )
        self.process = None

    async def start(self):
        """Start the bot, and wait until it is connected."""
        self.discord.connected.clear()
        with self.log.open("ab") as log:
            self.process = await self._launch((), self.environment, log.fileno())
        self.exited = asyncio.create_task(self.process.wait())
        await self.unless_dead(asyncio.ensure_future(self.discord.connected.wait()))
        assert not self.exited.done(), self.log.read_text()

    async def _launch(self, arguments, variables, output):
        return await asyncio.create_subprocess_exec(
            *self.command,
            *arguments,
            cwd=self.folder,
            env=variables,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    async def close(self):
        if self.process:
            self.kill()
            await self.exited

    async def unless_dead(self, future):
        """Wait for the future, or for the bot to exit."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            await asyncio.wait([future, self.exited], return_when=asyncio.FIRST_COMPLETED)

    def kill(self):
        with suppress(ProcessLookupError):
            self.process.kill()

    async def stop(self):
        self.process.terminate()
        return await self.exited

    async def run(self, *arguments, **settings):
        """Run another `pstro` command in the folder. Returns its exit status and all that it printed."""
        readable, writable = os.pipe()
        with open(readable, "rb") as output:  # noqa: ASYNC230, PTH123 (a pipe, read in a thread)
            try:
                process = await self._launch(arguments, self.environment | settings, writable)
            finally:
                os.close(writable)
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    printed, status = await asyncio.gather(asyncio.to_thread(output.read), process.wait())
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
        return status, printed.decode()

    def read(self, sql, *values):
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(sql, values).fetchall()


@asynccontextmanager
async def open_host(folder, kind=Host, **options):
    async with Loopback().serving() as discord:
        host = kind(discord, folder, **options)
        try:
            yield host
        finally:
            await host.close()


class Party:
    """Friends in a channel of their own, who take a game from /pstro start to the result by what they see."""

    def __init__(self, discord, seed, players=2, memory=1.0, **options):
        self.discord, self.options = discord, options
        self.room = discord.world.new_room()
        self.people = {(p := discord.world.new_person(f"Player {n}")).id: p for n in range(players)}
        self.player = Player(seed, memory)
        self._acted_on = None

    @property
    def table(self):
        return public(self.room)

    @property
    def finished(self):
        return bool(self.table.having("rematch"))

    def dms(self):
        return [list(self.discord.world.dm(user_id).messages.values()) for user_id in self.people]

    def next_action(self):
        """Something to await, which gives the interaction; None while there is nothing to do."""
        table, host = self.table, next(iter(self.people.values()))
        if not table.messages:
            return self.discord.slash(host, self.room, "start", **self.options)
        last = table.messages[-1]
        if (last.id, last.writes) == self._acted_on:
            return None
        if last.buttons("join"):
            absent = [person for person in self.people.values() if str(person.id) not in last.text]
            return self.discord.click(
                absent[0] if absent else host, last, last.button("join" if absent else "begin")
            )
        if last.buttons("card"):
            reading = [person for person in self.people.values() if f"👀 <@{person.id}>" in last.text]
            turned = "<t:" in last.text and reading
            return self._say_ready(reading[0], last) if turned else None
        click = self.player.next_click(table)
        return click and self.discord.click(self.people[click[0]], *click[1:])

    def _say_ready(self, person, hourglass):
        """Press Ready on their card, or ask for the card if they have none."""
        private = [each for each in self.room.messages.values() if each.reader == person.id and each.private]
        for card in (*self.discord.world.dm(person.id).messages.values(), *private):
            if card.buttons("ready", enabled=True):
                return self.discord.click(person, card, card.button("ready"))
        return self.discord.click(person, hourglass, hourglass.button("card"))

    async def act(self):
        """One command or click, as soon as there is one to make. None once the game is over."""
        while not self.finished:
            self.room.changed.clear()
            last = self.table.messages[-1:]
            if action := self.next_action():
                self._acted_on = (last[0].id, last[0].writes) if last else None
                return await action
            await self.room.changed.wait()
        return None

    def look_again(self):
        """After a click that was refused or lost, nothing will change by itself."""
        self._acted_on = None

    async def step(self):
        async with asyncio.timeout(PATIENCE_SECONDS * 4):
            interaction = await self.act()
            if interaction and (await interaction.answered).private:
                self.look_again()
                await asyncio.sleep(0.005)
        return interaction

    async def play(self, until=lambda: False):
        while not until() and await self.step():
            pass
