"""Globally limited requests a turn, in games between people."""

from benchmarks.common import quiet, run, temporary_host
from harness.live import Party
from harness.loopback.server import EXEMPT


async def measure(games):
    async with temporary_host() as host:
        await host.start()

        def spent():
            return sum(call.route not in EXEMPT for call in host.discord.calls)

        for memory in (0, 0.5, 1):
            turns = in_play = around = 0
            for seed in range(games):
                party, start = Party(host.discord, seed, 2 + seed % 3, memory), spent()
                await party.play(until=lambda party=party: party.table.having("board"))
                await quiet(host.discord, 0.1)
                dealt = before_last = spent()
                while not party.finished:
                    before_last = spent()
                    await party.step()
                    await quiet(host.discord, 0.01)  # no edit is saved by being overtaken
                await quiet(host.discord, 0.1)
                in_play, around = (
                    in_play + before_last - dealt,
                    around + dealt - start + spent() - before_last,
                )
                rolls = "SELECT count(*) FROM moves JOIN games ON id = game_id WHERE move LIKE 'roll%'"
                turns += host.read(f"{rolls} AND channel_id = ?", party.room.id)[0][0]
            print(
                f"players who remember {memory:.0%} of flips: {in_play / turns:.2f} a turn in play, "
                f"{(in_play + around) / turns:.2f} with dealing and the result ({games} games, {turns} turns)"
            )


def main(games=12):
    run(measure(games))
