"""The real bot talking real HTTP to the loopback Discord, in one process and on a clock that tests move."""

import asyncio
import logging
import sqlite3
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime
from math import inf
from zoneinfo import ZoneInfo

from bot.demo.clock import SteppedClock
from harness.loopback.server import TOKEN, Loopback
from harness.reading import Channel
from harness.scene import NAMES, Scene

PATIENCE_SECONDS = 30  # only ever spent by a failing test


async def until(condition):
    """Wait in real time for the condition to hold. The longer it takes, the less often it is tried."""
    pause = 0.001
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(pause)
            pause = min(pause * 1.1, 0.02)


def public(room):
    """Give what the bot has posted in a room for all to see, without Discord's own lines."""
    return Channel([message for message in room.messages.values() if not (message.private or message.type)])


def assert_tidy_result(scene, players=2):
    *pools, result = scene.table.messages
    assert [bool(message.buttons("flip")) for message in pools] == [True] * (1 if players == 2 else 2)
    assert result.files == ["result.png"]
    assert [len(scene.dms(member)) for member in scene.members[:players]] == [1] * players
    assert not scene.cards_in_sight()


async def break_storage(scene, how):
    """Make the disk "full", or else lock the database. Returns the async function that mends it."""
    writer = scene.database._writer
    if how == "full":
        # SQLite's own "database or disk is full": the file may not grow, and every save needs it to.
        await writer.executescript(
            "CREATE TABLE ballast (x); PRAGMA max_page_count = 1;"
            "CREATE TEMP TRIGGER fill AFTER UPDATE ON games"
            " BEGIN INSERT INTO ballast VALUES (zeroblob(1e6)); END;"
        )
        return lambda: writer.execute("DROP TRIGGER fill")
    await writer.execute("PRAGMA busy_timeout = 0")
    other = sqlite3.connect(scene.settings.database)
    other.execute("BEGIN IMMEDIATE")

    async def unlock():
        other.close()

    return unlock


class LoopbackScene(Scene):
    async def switch_on(self):
        self.clock = SteppedClock(lambda: self.time)
        bot = await self.new_bot(clock=self.clock)
        bot._connection.guild_ready_timeout = 0.01
        self._running = asyncio.create_task(bot.start(TOKEN))
        await until(lambda: bot.is_ready() or self._running.done())
        assert bot.is_ready(), self._running.result()
        await self.settle()

    async def switch_off(self, crash=False):
        if crash:
            await self.bot.app.tasks.cancel()
        self._running.cancel()
        await self.bot.close()
        with suppress(asyncio.CancelledError):
            await self._running
        await self._storage.aclose()

    async def restart(self, down_for=0, crash=False):
        await self.switch_off(crash)
        self.time += down_for
        await self.switch_on()

    async def settle(self):
        """Wait until the bot has nothing in hand. Time moves only for requests that wait for the pacer."""
        app = self.bot.app
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                self.clock.ring_due()
                await app.tasks.finish(0.005)
                await asyncio.sleep(0)
                paced = app.delivery.pacer.line.length()
                in_lane = app.delivery.dms.line.length() + sum(
                    len(lock._waiters or ()) for lock in (*app.locks.values(), *app.delivery.locks.values())
                )
                waiting = self._waiting_for_a_table()
                if (paced or waiting) and paced + in_lane + waiting == len(app.tasks.running):
                    self.time += 0.25
                elif await self._stays_idle():
                    return

    async def _stays_idle(self):
        """Say whether the bot stays idle for four turns of the loop. A commit's writes start two later."""
        for turn in range(4):
            if turn:
                await asyncio.sleep(0)
            if self.bot.app.tasks.running or (self.clock.next_alarm() or inf) <= self.time:
                return False
        return True

    def _waiting_for_a_table(self):
        app = self.bot.app
        waiters = [each._waiters for each in app.display.reconcilers.values()] + [t._sent for t in app.tables]
        return sum(len(each.waiting) for each in waiters)

    async def wait(self, seconds):
        end = self.time + seconds
        while self.time < end:
            self.time = max(self.time, min(end, self.clock.next_alarm() or end))
            await self.settle()

    async def wait_until(self, local_time):
        """Wait until a time such as "2027-01-16 09:05" in the bot's zone."""
        then = datetime.fromisoformat(local_time).replace(tzinfo=self.settings.time_zone).timestamp()
        assert then >= self.time
        await self.wait(then - self.time)

    async def use_zone(self, name):
        self.settings = replace(self.settings, time_zone=ZoneInfo(name))
        await self.restart()

    @property
    def table(self):
        return public(self.room)

    def dms(self, member):
        return list(self.world.dm(member.id).messages.values())

    def cards_in_sight(self):
        return [
            m for room in self.world.rooms.values() for m in room.messages.values() if "card.png" in m.files
        ]

    def calls(self, *statuses, since=0):
        return [call.route for call in self.discord.calls[since:] if not statuses or call.status in statuses]

    async def put_ahead(self, seat, room=None):
        """Give this seat two fields right, and the others none."""
        async with self.bot.app.tables.in_channel((room or self.room).id).change() as draft:
            boards = (
                replace(
                    each,
                    kept=0,
                    board=tuple(c if n == seat and f < 2 else None for f, c in enumerate(each.card)),
                )
                for n, each in enumerate(draft.game.seats)
            )
            draft.state = replace(draft.state, game=replace(draft.game, seats=tuple(boards)))
        await self.settle()

    async def until_called(self, route, status):
        await until(lambda: route in self.calls(status))
        await self.settle()

    async def slash(self, member, command, **options):
        return await self.outcome(await self.discord.slash(member, self.room, command, **options))

    async def send_click(self, member, message, custom_id):
        return await self.outcome(await self.discord.click(member, message, custom_id))

    async def outcome(self, interaction):
        paced = self.bot.app.delivery.pacer.line.length  # such a wait ends only as `settle` moves the clock
        await until(lambda: interaction.kind or self._waiting_for_a_table() or paced())
        await self.settle()
        assert interaction.kind, "the interaction was not answered"
        return interaction.private[-1] if interaction.private else None

    async def at_once(self, *clicks):
        """Send these (member, message, custom_id) clicks together. Returns their private answers."""
        interactions = [await self.discord.click(*click) for click in clicks]
        return [await self.outcome(interaction) for interaction in interactions]


@asynccontextmanager
async def open_loopback_scene(path, seed=1):
    logging.getLogger("discord.client").setLevel(logging.ERROR)
    async with Loopback(lambda: scene.time).serving() as discord:
        scene = LoopbackScene(path, seed, api_base=discord.api_base)
        scene.time, scene.discord, scene.world = 1_800_000_000.0, discord, discord.world
        scene.room = discord.world.new_room()
        scene.members = [discord.world.new_person(name) for name in NAMES]
        await scene.switch_on()
        try:
            yield scene
        finally:
            for fault in discord.faults:
                if fault.gate:
                    fault.gate.set()
            await scene.switch_off(crash=True)
        assert not discord.world.violations
