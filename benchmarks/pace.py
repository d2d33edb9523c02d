"""How long a person waits between turns against three computers, on the loopback with a stepped clock."""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.common import percentile, run
from bot.settings import Settings
from harness.loopback_scene import open_loopback_scene
from harness.reading import Player

THINKING_SECONDS = 3  # the person's, before each click


async def waits_in_a_game(folder, seed):
    """From the person's last click of a turn to their next turn, so their own miss is included."""
    async with open_loopback_scene(Path(folder, f"{seed}.db"), seed) as scene:
        scene.settings = replace(scene.settings, reveal_seconds=Settings().reveal_seconds)
        await scene.restart()
        await scene.begin(1, computers=3)
        person, waits, last_click, turn = Player(seed, memory=0.5), [], None, 0
        while not scene.table.having("rematch"):
            if click := person.next_click(scene.table):
                if last_click and scene.state.game.turn != turn:
                    waits.append(scene.time - last_click)
                turn = scene.state.game.turn
                await scene.wait(THINKING_SECONDS)
                await scene.send_click(scene.members[0], *click[1:])
                last_click = scene.time
            else:
                await scene.wait(scene.clock.next_alarm() - scene.time)
        return waits


async def measure(games):
    with tempfile.TemporaryDirectory() as folder:
        waits = [wait for seed in range(games) for wait in await waits_in_a_game(folder, seed)]
    middle, slow = median(waits), percentile(waits, 0.9)
    print(f"{len(waits)} waits in {games} games: median {middle:.1f} s, p90 {slow:.1f} s")


def main(games=10):
    run(measure(games))
