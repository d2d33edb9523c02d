"""A server of 20 plays the daily deal for three months on a stepped clock. Every post is checked."""

import tempfile
from datetime import date, timedelta
from pathlib import Path

from benchmarks.common import run
from harness.habit import Habit
from harness.loopback_scene import open_loopback_scene

ZONE, FIRST = "America/New_York", date(2027, 1, 20)  # its clocks go forward on 14 March
QUIET = [date(2027, 2, 7), *(date(2027, 3, 23) + timedelta(number) for number in range(11))]
DOWN = [date(2027, 2, 12), date(2027, 2, 13), date(2027, 3, 1), date(2027, 4, 9)]
FORGET_ON = [date(2027, 2, 17), date(2027, 3, 19)]


async def simulate(people, days, seed):
    with tempfile.TemporaryDirectory() as folder:
        async with open_loopback_scene(Path(folder, "pstro.db")) as scene:
            scene.discord.keep_bodies = False
            await scene.database.write(("INSERT INTO daily_secret VALUES (1, ?)", (str(seed),)))
            await scene.use_zone(ZONE)
            habit = Habit(scene, people, seed, by_clicks=True)
            await habit.run(FIRST, days, QUIET, DOWN, FORGET_ON)
    print(f"{people} people for {days} days: every post, place, streak and title agrees with the count")
    for what, count in sorted(habit.tally.items()):
        print(f"{what}: {count}")


def main(people=20, days=102, seed=1):
    run(simulate(people, days, seed))
