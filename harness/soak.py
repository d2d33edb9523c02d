"""Many tables at once on the real process, while it is killed and Discord fails. A broken promise raises.

The seed decides what people and Discord do. The dice and the timing are the real process's own.
"""

import asyncio
import time
from collections import Counter
from math import inf
from random import Random

from harness.careless import TIMER_SECONDS, CarelessGroup
from harness.loopback.server import EXEMPT
from harness.loopback.world import ANSWER_SECONDS
from harness.loopback_scene import until
from harness.promises import Witness

LOGIN = {"me", "application", "gateway", "get_commands", "put_commands"}
IN_PLAY = "|".join(["open_dm", "send", "edit", "delete", *sorted(EXEMPT)])
OUTAGES = ({"status": 503}, {"reset": True}, {"reset": True, "after": True}, {"status": 502, "html": True})
HEARD_SECONDS = ANSWER_SECONDS + 1  # an answer that a busy test machine has made late is counted, not failed
FINISH_SECONDS = 90  # only ever spent by a game that is stuck


class Soak:
    def __init__(self, host, seed, tables):
        self.host, self.discord, self.tables = host, host.discord, tables
        self.counts, self.calm = Counter(), False
        self.rng, self._seeds, self._delays = (Random(f"{seed} {use}") for use in range(3))
        self._witness = Witness(host)
        self._deaf_until = 0  # inf while a click may go unanswered
        self._timers_run_from = 0
        self._unsettled, self._timeouts = set(), set()

    async def run(self, troubles):
        """`troubles` is a coroutine that calls the methods below. Then every game must come to its end."""
        self.discord.undelayed = LOGIN
        self.discord.delay = lambda: self._delays.uniform(0.04, 0.15)  # each way
        await self.host.start()
        try:
            async with asyncio.TaskGroup() as self._tasks:
                watching = self._tasks.create_task(self._watch())
                seats = [self._tasks.create_task(self._keep_a_table()) for _ in range(self.tables)]
                await troubles
                self.calm, self.discord.delay = True, 0
                _, stuck = await asyncio.wait(seats, timeout=FINISH_SECONDS)
                assert not stuck, f"stuck: games {self.host.read('SELECT game_id FROM ledgers')}"
                watching.cancel()
        except ExceptionGroup as broken:
            raise broken.exceptions[0] from None
        assert await self.host.stop() == 0
        self._witness.check_log()
        assert self.host.read("PRAGMA integrity_check") == [("ok",)]
        return self.counts

    async def until_in_play(self, games):
        """So that the next trouble meets turns that could be lost, however slow the machine."""
        await until(lambda: len(self._witness.begun) >= games)

    # Troubles

    async def kill(self):
        self._deaf_until = inf
        self.host.kill()
        assert await self.host.exited == -9, self.host.log.read_text()[-4000:]
        self._look()
        self._timers_run_from = time.monotonic()
        # No real start is so quick that it overtakes the last requests of the process before.
        gate = asyncio.Event()
        held = self.discord.fail("me", gate=gate)
        starting = self._tasks.create_task(self.host.start())
        await until(lambda: not self.discord.arriving)
        gate.set()
        await starting
        self.discord.faults.remove(held)
        self._recovered("kills")

    async def outage(self, seconds):
        self._deaf_until = inf
        fault = self.discord.fail(IN_PLAY, times=inf, **self.rng.choice(OUTAGES))
        before = self._timers_run_from
        await self._allow_no_timeouts(seconds, grace=3)  # a turn may end on a write from just before
        self._timers_run_from = before
        self.discord.faults.remove(fault)
        self._recovered("outages")

    async def drop_gateway(self, seconds):
        self._deaf_until, gate = inf, asyncio.Event()
        held = self.discord.fail("socket", gate=gate)
        await self.discord.drop_gateway()
        await until(lambda: held.hits)
        await self._allow_no_timeouts(seconds, grace=1)  # for a commit that was under way
        self._timers_run_from = time.monotonic()
        gate.set()
        await until(self.discord.connected.is_set)
        self.discord.faults.remove(held)
        self._recovered("gateway drops")

    async def _allow_no_timeouts(self, seconds, grace):
        await asyncio.sleep(grace)
        self._look()
        self._timers_run_from = inf
        await asyncio.sleep(seconds - grace)
        self._look()

    def _recovered(self, trouble):
        self._deaf_until = time.monotonic()
        self.counts[trouble] += 1

    # People

    async def _keep_a_table(self):
        while not self.calm:
            group = CarelessGroup(self, self._seeds.random())
            while group.room.id not in self._unsettled and not self.calm:
                await self._step(group)
            while not await self._is_done(group):
                await self._step(group)
            self.counts["games finished"] += self._witness.check_group(group)
            for room in group.rooms:
                del self.discord.world.rooms[room.id]

    async def _step(self, group):
        await self.discord.connected.wait()
        await group.step()

    async def _is_done(self, group):
        if group.room.id in self._unsettled:
            return False
        await asyncio.gather(*group.pending)  # a click on its way may yet open a game
        self._look()
        return group.room.id not in self._unsettled

    def expect_answer(self, group, interaction):
        task = self._tasks.create_task(self._check_answer(interaction, time.monotonic()))
        group.pending.add(task)
        task.add_done_callback(group.pending.discard)
        return interaction

    async def _check_answer(self, interaction, sent_at):
        await asyncio.wait([interaction.answered], timeout=HEARD_SECONDS)
        if interaction.kind:
            self.counts["clicks answered"] += 1
        elif self._deaf_until >= sent_at:
            self.counts["clicks lost while down"] += 1
        else:
            assert interaction.heard, f"no answer to {interaction.custom_id or 'a command'}"
            self.counts["clicks answered late, or on a deleted message"] += 1

    # The database

    async def _watch(self):
        while True:
            self._look()
            await asyncio.sleep(0.2)

    def _look(self):
        """A timeout is seen after it happened, so a slow machine cannot make a fair one look early."""
        rows = self.host.read(
            "SELECT channel_id, id, number FROM ledgers CROSS JOIN games ON id = ledgers.game_id"
            " LEFT JOIN moves ON moves.game_id = id AND move LIKE 'time_out%'"
        )
        self._unsettled = {channel_id for channel_id, *_ in rows}
        if new := {(game, number) for _, game, number in rows if number is not None} - self._timeouts:
            fair = time.monotonic() > self._timers_run_from + TIMER_SECONDS - 0.1
            assert fair, f"a turn was lost to a failure: (game, move) {new}"
            self._timeouts |= new
            self.counts["turns slept through"] += len(new)
