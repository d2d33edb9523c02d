"""Many four-player games at once with rate limits on, and a restart with them open."""

import asyncio
import gc
import re
import time
from collections import Counter
from random import Random

from benchmarks.common import (
    SEEDED,
    UNPACED,
    cpu_seconds,
    is_busy,
    megabytes,
    ordinary_by_second,
    percentile,
    quiet,
    run,
    seeded_party,
    temporary_host,
)
from harness.loopback.world import ANSWER_SECONDS

CLICK_EVERY = 6
ASK_AGAIN_AFTER = 60  # seconds, as the bot advises when it is too busy
RUNS = [(games, 60, 0) for games in (800, 900, 1000, 1100)]  # games, seconds, and the network's delay
NO_FULL_COLLECTIONS = (700, 10, 10**9)  # since the simulator's pauses count against the bot
TYPICAL_CLICKS = 110  # in a game; each one is first played to a random point short of this


class Load:
    def __init__(self, host, rng):
        self.host, self.discord, self.rng = host, host.discord, rng
        self.interactions, self.finished, self.turned_away = [], 0, []
        self.lags = {"table": [], "DM board": []}
        self._awaited = {}  # message id: its kind, and the times of the clicks that it has yet to show

    def new_party(self):
        return seeded_party(self.discord, self.rng.random(), 4, memory=0.5, turn_timer=600)

    async def set_scene(self, games):
        at_a_time = asyncio.Semaphore(60)

        async def one():
            async with at_a_time:
                party = self.new_party()
                for _ in range(self.rng.randrange(TYPICAL_CLICKS)):
                    await party.step()
                    if party.finished:
                        party = self.new_party()
                await party.play(until=lambda: party.table.messages)
                party.look_again()
                return party

        return await asyncio.gather(*(one() for _ in range(games)))

    async def keep_playing(self, parties, index):
        party = parties[index]
        party.look_again()
        first_wait = CLICK_EVERY if party.table.messages else ASK_AGAIN_AFTER
        next_click = time.monotonic() + self.rng.random() * first_wait
        while True:
            await asyncio.sleep(next_click - time.monotonic())
            interaction = await party.act()
            next_click = time.monotonic() + CLICK_EVERY
            if interaction is None:
                self.finished += 1
                party = parties[index] = self.new_party()
                next_click = time.monotonic()
                continue
            self.interactions.append(interaction)
            self._expect(party, interaction)
            await asyncio.wait([interaction.answered], timeout=ANSWER_SECONDS)
            if interaction.private or not interaction.kind:
                party.look_again()
            if is_busy(interaction):
                self.turned_away.append(interaction)
                next_click = time.monotonic() + ASK_AGAIN_AFTER

    def _expect(self, party, interaction):
        """Note the messages, other than the clicked one, that this click must change."""
        verb = interaction.custom_id.split(":")[2:3]
        if verb == ["flip"]:
            stale = [("table", party.table.panel)]
        elif verb in (["place"], ["keep"]):
            row, column = re.match(r"([A-K])([1-5])", party.table.news.rpartition("** ")[2]).groups()
            stale = [("table", party.table.flip((ord(row) - ord("A")) * 5 + int(column) - 1)[0])]
            stale += [("DM board", m) for m in self.discord.world.dm(interaction.person.id).messages.values()]
        else:
            return
        for kind, message in stale:
            self._awaited.setdefault(message.id, (kind, []))[1].append(interaction.sent_at)

    def written(self, message):
        kind, clicks = self._awaited.pop(message.id, ("table", []))
        self.lags[kind] += [message.written_at - click for click in clicks]

    def lag(self, kind):
        """What is still not shown counts with its age so far."""
        now = time.perf_counter()
        waiting = [now - click for of, clicks in self._awaited.values() if of == kind for click in clicks]
        lags = self.lags[kind] + waiting
        middle, slow = percentile(lags, 0.5), percentile(lags, 0.95)
        return f"p50 {middle:.3f} s, p95 {slow:.3f} s, {len(waiting)} still to show"


async def restart(host):
    discord, written = host.discord, []
    host.command, host.environment["PSTRO_REVEAL_SECONDS"] = SEEDED, "3"
    discord.limits.on = True
    shown = {m: m.components for room in discord.world.rooms.values() for m in room.messages.values()}
    discord.world.on_write = lambda message: written.append(shown.get(message) == message.components)
    began = time.monotonic()
    await host.start()
    took = time.monotonic() - began
    await quiet(discord, 3)
    ((open_games,),) = host.read("SELECT count(*) FROM games WHERE status = 'open'")
    print(
        f"restart with {open_games} games open: connected in {took:.1f} s, {len(written)} of "
        f"{len(shown)} messages written, {sum(written)} of those with no change"
    )


async def measure(host, parties, seconds, delay, rng):
    """`parties` is kept up to date, for the next run."""
    load, discord = Load(host, rng), host.discord
    print(f"-- {len(parties)} games for {seconds} s, {delay * 1000:.0f} ms a round trip", flush=True)
    gc.collect()
    gc.freeze()
    discord.world.on_write, discord.calls, discord.delay = load.written, [], delay / 2
    cpu, own_cpu, memory = cpu_seconds(host.process.pid), cpu_seconds(), 0
    players = [asyncio.create_task(load.keep_playing(parties, index)) for index in range(len(parties))]
    began = time.monotonic()
    while time.monotonic() < began + seconds:
        await asyncio.sleep(1)
        memory = max(memory, megabytes(host))
    cpu, own_cpu = cpu_seconds(host.process.pid) - cpu, cpu_seconds() - own_cpu
    calls, lags = discord.calls[:], {kind: load.lag(kind) for kind in load.lags}
    for player in players:
        player.cancel() or player.result()
    await asyncio.sleep(ANSWER_SECONDS)
    discord.delay = 0

    made = load.interactions
    responses = [each.seconds * 1e3 for each in made if each.kind]
    kinds = Counter(each.kind for each in made if ":flip:" in each.custom_id)
    ordinary = ordinary_by_second(calls)
    print(f"{len(made)} interactions, {len(made) - len(responses)} failed")
    print(f"response: p50 {percentile(responses, 0.5):.1f} ms, p99 {percentile(responses, 0.99):.1f} ms")
    print(f"games finished and replaced: {load.finished}")
    ((open_games,),) = host.read("SELECT count(*) FROM games WHERE status = 'open'")
    slowest = max((each.seconds for each in load.turned_away), default=0)
    print(f"open at the end: {open_games}; told busy: {len(load.turned_away)}, within {slowest * 1e3:.0f} ms")
    print(f"flips shown in their own response: {kinds[7]} of {kinds.total()}")
    for kind, lag in lags.items():
        print(f"{kind}: {lag}")
    peak = max(ordinary.values(), default=0)
    print(f"ordinary requests: {ordinary.total() / seconds:.1f} a second, at most {peak}")
    print(f"answers of 4xx: {dict(Counter(call.status for call in calls if call.status >= 400))}")
    print(f"bot: {memory:.0f} MB, {cpu / seconds:.0%} of a core, {cpu / len(made) * 1e3:.2f} ms a click")
    print(f"simulator: {own_cpu / seconds:.0%} of a core", flush=True)
    print(*re.findall("the bot is too busy.*", host.log.read_text())[:1], flush=True)
    assert "Traceback" not in host.log.read_text()
    host.log.write_text("")


async def stages(runs):
    """Each stage adds games to those of the last, since setting the scene takes as long as a run.

    A run may end with a number of newcomers: parties that have no game yet, and ask for one.
    """
    async with temporary_host() as host:
        parties, rng = [], Random(0)
        for games, seconds, delay, *newcomers in runs:
            host.command, host.environment["PSTRO_REVEAL_SECONDS"] = UNPACED, "0.05"
            host.discord.limits.on, host.discord.world.on_write = False, lambda message: None
            await host.start()
            parties += await Load(host, rng).set_scene(games - len(parties))
            await quiet(host.discord, 1)  # nothing is left over from the last run
            assert await host.stop() == 0
            await restart(host)
            parties += [Load(host, rng).new_party() for _ in range(sum(newcomers))]
            await measure(host, parties, seconds, delay, rng)
            parties = [party for party in parties if party.table.messages]
            assert await host.stop() == 0


def main(runs=RUNS):
    usual = gc.get_threshold()
    gc.set_threshold(*NO_FULL_COLLECTIONS)
    run(stages(runs))
    gc.set_threshold(*usual)
