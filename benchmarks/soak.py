"""The long soak. Any broken promise stops the run with its name.

It has three sittings on one database: a calm one in the evening, so that the day has results, then one
across midnight and one across the next morning's post, with half of the kills each.
"""

import asyncio
import re
import sys
import time
from collections import Counter
from datetime import UTC, datetime

from benchmarks.common import run, temporary_host
from harness.careless import TIMER_SECONDS
from harness.forking import ForkingHost
from harness.loopback.world import EVERYTHING, MANAGE_SERVER
from harness.soak import Soak

TABLES, NIGHTS, DM_GAMES = 12, 2, 6
LIFE_SECONDS = 0.4  # on average, from connecting until the kill
KILLS_A_LULL = 40  # other troubles need a process that lives, and so does a turn that is to time out
KILLS_A_BACKUP, KILLS_AN_UPLOAD = 10, 200
MIDNIGHT, NINE = (datetime(2027, 2, 1, hour, tzinfo=UTC).timestamp() for hour in (0, 9))  # a month ends too
EVENING = MIDNIGHT - 3600


async def troubles(soak, kills):
    rng = soak.rng
    for number in range(1, kills + 1):
        if number % KILLS_AN_UPLOAD == KILLS_A_LULL:
            soak.delete_the_art()
        await asyncio.sleep(rng.expovariate(1 / LIFE_SECONDS))
        await soak.kill(taking_the_backups=number % KILLS_A_BACKUP == 0)
        if number % KILLS_A_LULL == 0:
            await asyncio.sleep(1)
            match number // KILLS_A_LULL % 3:
                case 0:
                    await asyncio.sleep(TIMER_SECONDS + 2)
                case 1:
                    await soak.outage(rng.uniform(3, TIMER_SECONDS + 2))
                case 2:
                    await soak.drop_gateway(rng.uniform(1, TIMER_SECONDS + 1))
            await asyncio.sleep(1)
        if number % 100 == 0:
            print(f"{number} kills, {soak.counts['clicks answered']} clicks answered", flush=True)


def set_clock(host, moment, seconds_before):
    host.environment["BENCH_CLOCK_AHEAD"] = str(moment - seconds_before - time.time())


async def ask_for_morning_posts(host):
    """Returns their channel."""
    world = host.discord.world
    room, manager = world.new_room(), world.new_person("Manager", permissions=EVERYTHING | MANAGE_SERVER)
    await host.start()
    await (await host.discord.slash(manager, room, "settings", daily_channel=room)).answered
    assert await host.stop() == 0
    return room


def finished_on_the_server(host, day):
    """The tries are no longer stored with their server once the day's lists have closed."""
    sql = "SELECT 1 FROM daily_tries WHERE day = ? AND guild_id AND right_fields NOTNULL"
    return len(host.read(sql, day))


def check_the_turn_of_the_day(host, room, listed):
    """Check that the new day has results too, and that one morning post counts the `listed` of the old."""
    assert finished_on_the_server(host, "2027-02-01")
    (post,) = (message for message in room.messages.values() if not message.private)
    assert int(re.search(r"(\d+) played yesterday", post.text)[1]) == listed, f"not {listed}: {post.text}"


async def measure(kills, seed):
    async with temporary_host((sys.executable, "-m", "harness.clock_ahead"), kind=ForkingHost) as host:
        counts, slowest, started = Counter(), 0, time.monotonic()
        lead = kills * LIFE_SECONDS / 2  # seconds, so that the moment comes amid a sitting's kills
        set_clock(host, EVENING, lead)
        room = await ask_for_morning_posts(host)
        try:
            for moment, its_kills in ((EVENING, 0), (MIDNIGHT, kills // 2), (NINE, kills // 2)):
                set_clock(host, moment, lead)
                listed = finished_on_the_server(host, "2027-01-31")
                soak = Soak(host, f"{seed} {moment}", TABLES, NIGHTS, DM_GAMES)
                counts += await soak.run(troubles(soak, its_kills))
                slowest = max(slowest, soak.slowest_answer)
            check_the_turn_of_the_day(host, room, listed)
        except AssertionError:
            print(*host.log.read_text().splitlines()[-40:], sep="\n")
            raise
        places = f"{TABLES} tables, {NIGHTS} nights and {DM_GAMES} DMs"
        print(f"Every promise held for {time.monotonic() - started:.0f} s at {places}:")
        for name, count in sorted(counts.items()):
            print(f"{count:8,} {name}")
        print(f"The slowest answer that met no trouble took {slowest:.2f} s.")


def main(kills=1000, seed=1):
    run(measure(kills, seed))
