"""Globally limited requests a turn, from the lobby to the result, in games between people."""

from collections import Counter

from benchmarks.common import quiet, run, seeded_party, temporary_host
from harness.loopback.server import EXEMPT


async def spend(games, memory):
    """With new people in every game, so that no DM channel is known beforehand."""
    async with temporary_host() as host:
        await host.start()
        await quiet(host.discord, 0.1)
        host.discord.calls.clear()
        for seed in range(games):
            party = seeded_party(host.discord, seed, 2 + seed % 3, memory)
            while await party.step():
                await quiet(host.discord, 0.01)  # no edit is saved by being overtaken
            await quiet(host.discord, 0.1)
        routes = Counter(call.route for call in host.discord.calls if call.route not in EXEMPT)
        ((turns,),) = host.read("SELECT count(*) FROM moves WHERE move LIKE 'roll%'")
        print(
            f"remember {memory:.0%} of flips: "
            f"{routes.total() / turns:.2f} a turn ({games} games, {turns} turns, {dict(routes)})"
        )


async def measure(games):
    for memory in (0.5, 0, 1):
        await spend(games, memory)


def main(games=12):
    run(measure(games))
