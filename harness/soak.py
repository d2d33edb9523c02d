"""The soak: careless people play on the real process while it is killed and Discord fails.

A broken promise raises. The seed decides what people and Discord do, but not the dice or the timing.
"""

import asyncio
import re
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from math import inf
from random import Random

from bot.storage.copies import daily_copies
from harness.careless import TIMER_SECONDS, CarelessGroup, CarelessLoner, CarelessNight
from harness.loopback.server import ROUTES
from harness.loopback.world import ANSWER_SECONDS
from harness.loopback_scene import until
from harness.promises import Witness, check_backup, judge_answer

LOGIN = {"me", "application", "gateway", "get_commands", "put_commands"}
IN_PLAY = "|".join(sorted(ROUTES.keys() - LOGIN))
OUTAGES = ({"status": 503}, {"reset": True}, {"reset": True, "after": True}, {"status": 502, "html": True})
HEARD_SECONDS = 10  # to tell a late answer from none, though either fails
FINISH_SECONDS = 120  # only ever spent by a game that is stuck


class Soak:
    """Keeps so many tables, nights and DM games going. Each group that finishes is checked and replaced."""

    def __init__(self, host, seed, tables, nights=0, dm_games=0):
        self.host, self.discord = host, host.discord
        commands = [*CarelessLoner.AIMS] * dm_games
        self._kinds = [CarelessGroup] * tables + [CarelessNight] * nights
        self._kinds += [partial(CarelessLoner, command=command) for command in commands[:dm_games]]
        self.counts, self.calm, self.slowest_answer = Counter(), False, 0
        self.rng, self._seeds, self._delays = (Random(f"{seed} {use}") for use in range(3))
        self._witness, self._groups = Witness(host), set()
        self._down = []  # [from, until] for each trouble in which a click may go unanswered
        self._timers_run_from = 0
        self._unsettled, self._timeouts = set(), set()

    async def run(self, troubles):
        """Play while the coroutine `troubles` calls the methods below. Then every game must end."""
        self.discord.undelayed = LOGIN
        self.host.environment["PSTRO_BACKUPS"] = "7"
        self.discord.delay = lambda: self._delays.uniform(0.04, 0.15)  # each way
        await self.host.start()
        self._witness.keep_what_is_deleted()
        try:
            async with asyncio.TaskGroup() as self._tasks:
                watching = self._tasks.create_task(self._watch())
                playing = [self._tasks.create_task(self._keep_playing(kind)) for kind in self._kinds]
                await troubles
                self.calm, self.discord.delay = True, 0
                _, stuck = await asyncio.wait(playing, timeout=FINISH_SECONDS)
                assert not stuck, f"stuck: {self._describe_groups()}"
                watching.cancel()
        except ExceptionGroup as broken:
            raise broken.exceptions[0] from None
        await self._witness.check_art(FINISH_SECONDS)
        assert await self.host.stop() == 0
        self._take_the_backups()
        self._witness.check_log()
        assert self.host.read("PRAGMA integrity_check") == [("ok",)]
        return self.counts

    async def until_in_play(self, *aims):
        """Wait until a group with each of these aims has a pool, so that a trouble meets real turns."""

        def in_play():
            rooms = self._witness.rooms_in_play & self._unsettled
            return Counter(g.aim for g in self._groups if any(room.id in rooms for room in g.game_rooms))

        await until(lambda: Counter(aims) <= in_play())

    def _describe_groups(self):
        games = self.host.read("SELECT game_id FROM ledgers")
        shown = [
            (group.aim, [m.text for room in group.game_rooms for m in room.messages.values()][-8:])
            for group in self._groups
        ]
        return f"games {games}, nights {self.host.read('SELECT id FROM nights')}, showing {shown}"

    # Troubles

    async def kill(self, taking_the_backups=False):
        """Kill the bot with SIGKILL, and start it again. With no backup left, that start writes one."""
        with self._trouble("kills"):
            self.host.kill()
            assert await self.host.exited == -9, self.host.log.read_text()[-4000:]
            self._look()
            if taking_the_backups:
                self._take_the_backups()
            self._timers_run_from = time.monotonic()
            # No real start is so quick that it overtakes the last requests of the process before.
            gate = asyncio.Event()
            held = self.discord.fail("me", gate=gate)
            starting = self._tasks.create_task(self.host.start())
            await until(lambda: not self.discord.arriving)
            gate.set()
            await starting
            self.discord.faults.remove(held)

    def _take_the_backups(self):
        for backup in daily_copies(self.host.database):
            check_backup(backup)
            backup.unlink()
            self.counts["backups"] += 1

    def delete_the_art(self):
        """Delete the bot's emojis, as its owner can in the portal. It must upload them again."""
        self.counts["emojis deleted"] += len(self.discord.world.emojis)
        self.discord.world.emojis.clear()

    async def outage(self, seconds):
        """Fail every request of a game, in one of the ways in OUTAGES."""
        with self._trouble("outages"):
            fault = self.discord.fail(IN_PLAY, times=inf, **self.rng.choice(OUTAGES))
            before = self._timers_run_from
            await self._allow_no_timeouts(seconds, grace=3)  # a turn may end on a write from just before
            self._timers_run_from = before
            self.discord.faults.remove(fault)

    async def drop_gateway(self, seconds):
        """Close the gateway, and keep the bot from connecting again."""
        with self._trouble("gateway drops"):
            gate = asyncio.Event()
            held = self.discord.fail("socket", gate=gate)
            await self.discord.drop_gateway()
            await until(lambda: held.hits)
            await self._allow_no_timeouts(seconds, grace=1)  # for a commit that was under way
            self._timers_run_from = time.monotonic()
            gate.set()
            await until(self.discord.connected.is_set)
            self.discord.faults.remove(held)

    async def _allow_no_timeouts(self, seconds, grace):
        await asyncio.sleep(grace)
        self._look()
        self._timers_run_from = inf
        await asyncio.sleep(seconds - grace)
        self._look()

    @contextmanager
    def _trouble(self, name):
        self._down.append(span := [time.monotonic(), inf])
        yield
        span[1] = time.monotonic()
        self.counts[name] += 1

    # People

    async def _keep_playing(self, kind):
        """Play one group after another until the troubles end, and on until this kind has had a result."""
        while True:
            self._groups.add(group := kind(self, self._seeds.random()))
            while not (self._is_busy(group) or group.has_opened() or self._has_had_enough(group.aim)):
                await self._step(group)
            while not await self._is_done(group):
                await self._step(group)
            for name, count in self._witness.check_group(group).items():
                self.counts[f"{name} finished"] += count
            self._groups.remove(group)
            for room in group.rooms:
                del self.discord.world.rooms[room.id]
            if self._has_had_enough(group.aim):
                return

    def _has_had_enough(self, aim):
        return self.calm and self.counts[f"{aim} finished"]

    async def _step(self, group):
        await self.discord.connected.wait()
        await group.step()

    def _is_busy(self, group):
        return group.lingering or any(room.id in self._unsettled for room in group.game_rooms)

    async def _is_done(self, group):
        if self._is_busy(group):
            return False
        await asyncio.gather(*group.pending)  # a click on its way may yet open a game
        self._look()
        return not self._is_busy(group)

    def expect_answer(self, group, interaction):
        """Have the soak fail unless the interaction is answered in time. Returns it."""
        task = self._tasks.create_task(self._check_answer(interaction))
        group.pending.add(task)
        task.add_done_callback(group.pending.discard)
        return interaction

    async def _check_answer(self, interaction):
        await asyncio.wait([interaction.answered], timeout=ANSWER_SECONDS + 0.1)
        sent = interaction.created
        met_trouble = any(start <= sent + ANSWER_SECONDS and sent <= end for start, end in self._down)
        if not met_trouble:
            await until(
                lambda: interaction.heard_after is not None or time.monotonic() > sent + HEARD_SECONDS
            )
        self.counts[judge_answer(interaction, met_trouble)] += 1
        if not met_trouble:
            self.slowest_answer = max(self.slowest_answer, interaction.heard_after)

    # The database

    async def _watch(self):
        while True:
            self._look()
            await asyncio.sleep(0.2)

    def _look(self):
        """Note which rooms still have a game or a night, and check that each new timeout was fair.

        A timeout is seen after it happened, so a slow machine cannot make a fair one look early.
        """
        nights = self.host.read("SELECT CAST(snapshot AS TEXT) FROM nights")  # first: they open games
        rows = self.host.read(
            "SELECT channel_id, id, number FROM ledgers CROSS JOIN games ON id = ledgers.game_id"
            " LEFT JOIN moves ON moves.game_id = id AND move LIKE 'time_out%'"
        )
        self._unsettled = {channel_id for channel_id, *_ in rows}
        self._unsettled |= {int(each) for (night,) in nights for each in re.findall(r"\d{18}", night)}
        if new := {(game, number) for _, game, number in rows if number is not None} - self._timeouts:
            fair = time.monotonic() > self._timers_run_from + TIMER_SECONDS - 0.1
            assert fair, f"a turn was lost to a failure: (game, move) {new}"
            self._timeouts |= new
            self.counts["turns slept through"] += len(new)
