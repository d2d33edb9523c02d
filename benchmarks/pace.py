"""How long a person waits between turns against three computers, on the loopback with a stepped clock."""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.common import percentile, run
from bot.settings import Settings
from harness.reading import Player
from harness.rig import open_rig

THINKING_SECONDS = 3  # the person's, before each click


async def waits_in_a_game(folder, seed):
    """From the person's last click of a turn to their next turn, so their own miss is included."""
    async with open_rig(Path(folder, f"{seed}.db"), seed) as rig:
        rig.settings = replace(rig.settings, reveal_seconds=Settings().reveal_seconds)
        await rig.restart()
        await rig.begin(1, computers=3)
        person, waits, last_click, turn = Player(seed, memory=0.5), [], None, 0
        while not rig.table.having("rematch"):
            if click := person.next_click(rig.table):
                if last_click and rig.state.game.turn != turn:
                    waits.append(rig.time - last_click)
                turn = rig.state.game.turn
                await rig.wait(THINKING_SECONDS)
                await rig.send_click(rig.members[0], *click[1:])
                last_click = rig.time
            else:
                await rig.wait(rig.clock.next_alarm() - rig.time)
        return waits


async def measure(games):
    with tempfile.TemporaryDirectory() as folder:
        waits = [wait for seed in range(games) for wait in await waits_in_a_game(folder, seed)]
    middle, slow = median(waits), percentile(waits, 0.9)
    print(f"{len(waits)} waits in {games} games: median {middle:.1f} s, p90 {slow:.1f} s")


def main(games=10):
    run(measure(games))
