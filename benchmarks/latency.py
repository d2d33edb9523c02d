"""Click to response, against three other bots in the same run, and with 100,000 games stored."""

import asyncio
import sys
import time
from contextlib import AsyncExitStack
from random import Random
from statistics import median

from benchmarks import archive
from benchmarks.common import percentile, quiet, run, seeded_party, temporary_host
from harness.loopback.world import Person
from harness.loopback_scene import public
from harness.reading import walk

STORED = 100_000
REST = 0.07  # longer than a reveal, so that no bot works during another's click


async def pstro_flips(host, first_seed=1):
    """Yields the seconds that each flip of two-player games takes."""
    for seed in range(10**6):
        party = seeded_party(host.discord, seed + first_seed, memory=0.5, turn_timer=600)
        while interaction := await party.step():
            await asyncio.sleep(REST)
            if ":flip:" in interaction.custom_id:
                assert interaction.kind == 7
                yield interaction.seconds


async def rival_flips(host):
    discord, rng = host.discord, Random(0)
    person = discord.world.new_person("Ala")
    while True:
        room = discord.world.new_room()
        await discord.slash(person, room, "start")
        await room.changed.wait()
        await asyncio.sleep(REST)
        message = public(room).messages[-1]  # after the deferral's own
        for _ in range(30):
            buttons = [
                part for part in walk(message.components) if part["type"] == 2 and not part.get("disabled")
            ]
            interaction = await (
                await discord.click(person, message, rng.choice(buttons)["custom_id"])
            ).answered
            await asyncio.sleep(REST)
            yield interaction.seconds


async def time_beside_a_flood(host, clicks):
    """Someone in another game clicks out of turn, again as soon as each answer comes."""
    party, refused = seeded_party(host.discord, 0, turn_timer=600), []
    await party.play(until=lambda: party.table.having("board"))
    await quiet(host.discord, 0.2)
    pest = next(person for person in party.people.values() if person.id != party.table.to_move)
    click = party.table.flip(0)

    async def flood():
        while True:
            interaction = await host.discord.click(pest, *click)
            for answer in (await asyncio.shield(interaction.answered)).private:  # none, once throttled
                host.discord.world.delete(answer)
            refused.append(time.monotonic())

    flooding, flips = asyncio.create_task(flood()), pstro_flips(host, 10**6)
    seconds = [await anext(flips) for _ in range(clicks)]
    flooding.cancel() or flooding.result()
    print(
        f"Pstro beside {len(refused) / (refused[-1] - refused[0]):.0f} clicks a second from one person: "
        f"median {median(seconds) * 1e3:.2f} ms, p99 {percentile(seconds, 0.99) * 1e3:.2f} ms"
    )


async def time_command(host, name, **options):
    room, seconds = host.discord.world.new_room(), []
    for asker in range(2, 202):
        interaction = await host.discord.slash(Person(asker, "Asker"), room, name, **options)
        (answer,) = (await interaction.answered).private
        assert "20,000 games" in answer.text or "Your place" in answer.text, answer.text
        seconds.append(interaction.seconds)
    print(f"/pstro {name}: median {median(seconds) * 1e3:.1f} ms, slowest of 200 {max(seconds) * 1e3:.1f} ms")


async def measure(clicks, stored):
    async with AsyncExitStack() as stack:

        async def started(**options):
            host = await stack.enter_async_context(temporary_host(**options))
            await host.start()
            return host

        full = await started()
        await seeded_party(full.discord, 0, memory=0.5).play()
        await full.stop()
        await asyncio.to_thread(archive.fill, full.database, stored)
        await full.start()
        rival = (sys.executable, "-m", "benchmarks.rivals")
        empty = await started()
        bots = {
            "no work (the floor)": rival_flips(await started(command=(*rival, "floor"))),
            "one commit, and no other work": rival_flips(await started(command=(*rival, "synced"))),
            "discord-games": rival_flips(await started(command=(*rival, "memory"))),
            "Pstro": pstro_flips(empty),
            f"Pstro, {stored:,} games stored": pstro_flips(full),
        }
        await asyncio.sleep(5)
        times = {name: [] for name in bots}
        for _ in range(clicks + 20):
            for name, flips in bots.items():
                times[name].append(await anext(flips))
        baseline = median(times["discord-games"][20:])
        for name, seconds in times.items():
            middle, slow = median(seconds[20:]), percentile(seconds[20:], 0.99)
            print(f"{name}: median {middle * 1e3:.2f} ms ({middle / baseline:.2f}×), p99 {slow * 1e3:.2f} ms")
        await time_beside_a_flood(empty, clicks)
        print(f"that database: {full.database.stat().st_size / 1e6:.0f} MB")
        if stored == STORED:
            await time_command(full, "stats", player=Person(archive.REGULAR, "Regular"))
            await time_command(full, "leaderboard")


def main(clicks=200, stored=STORED):
    run(measure(clicks, stored))
