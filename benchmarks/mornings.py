"""A thousand servers' morning posts on the real process, beside games: when they come, and what they cost.

It is the first of a month, the dearest morning: each server also closes a month of 20 people. The machine's
speed drifts, so the servers are picked to post only in every other period, and the periods are compared.
"""

import asyncio
import gc
import sqlite3
import time
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import count, cycle, islice
from random import Random

from pydantic import TypeAdapter

from benchmarks.common import (
    SEEDED,
    UNPACED,
    megabytes,
    ordinary_by_second,
    percentile,
    quiet,
    run,
    temporary_host,
)
from benchmarks.load import Load
from bot.daily.morning import own_moment
from bot.daily.state import MorningState, new_morning
from bot.engine.venue import ServerChannel
from bot.locales.languages import ENGLISH
from harness.habit import Post, posts_in
from harness.loopback.world import ANSWER_SECONDS

YESTERDAY, NINE = date(2027, 1, 31), datetime(2027, 2, 1, 9, tzinfo=UTC).timestamp()
PERIOD_SECONDS = 10
PEOPLE, ONE_WAY_SECONDS, SECONDS_TO_START = 20, 0.05, 60


def numbers_that_post_in_even_periods(servers):
    moments = ((number, own_moment(number, servers)) for number in count(1))
    # The post itself comes a second after its moment, and must be over before the period is.
    return [
        *islice((n for n, moment in moments if moment % (2 * PERIOD_SECONDS) < PERIOD_SECONDS - 1.5), servers)
    ]


def store_servers(host, rooms):
    """Give each room's server a morning post, a month of points and yesterday's tries."""
    rng, snapshot = Random(0), TypeAdapter(MorningState)
    with closing(sqlite3.connect(host.database)) as connection, connection:
        for number, room in zip(numbers_that_post_in_even_periods(len(rooms)), rooms, strict=True):
            guild, people = room.guild_id, range(number * PEOPLE, (number + 1) * PEOPLE)
            state = new_morning(ServerChannel(guild, room.id), ENGLISH, YESTERDAY - timedelta(1))
            text = snapshot.dump_json(replace(state, id=number)).decode()
            connection.execute("INSERT INTO mornings VALUES (?, ?, ?)", (number, guild, text))
            connection.execute(
                "INSERT INTO daily_servers VALUES (?, '2027-01-30', 30, '2027-01-01')", (guild,)
            )
            days = [f"2027-01-{day:02}" for day in range(1, 31)]
            points = [(guild, day, each, rng.randint(1, 10)) for day in days for each in people]
            connection.executemany("INSERT INTO daily_points VALUES (?, ?, ?, ?, 0)", points)
            tries = [(each, str(YESTERDAY), guild, rng.randint(5, 9), rng.randint(15, 40)) for each in people]
            connection.executemany("INSERT INTO daily_tries VALUES (?, ?, 0, ?, 0, ?, 0, ?, 1)", tries)


async def watch(host, load, seconds):
    """Print how the games fare in the periods with posts, and in those without."""
    discord, periods = host.discord, {name: ([], defaultdict(list), []) for name in ("with posts", "without")}
    began = time.monotonic()
    for number, gathered in zip(range(1, seconds // PERIOD_SECONDS + 1), cycle(periods.values())):
        load.interactions, load.lags, discord.calls = gathered
        await asyncio.sleep(began + number * PERIOD_SECONDS - time.monotonic())
    load.interactions, load.lags, discord.calls = [], defaultdict(list), []
    await asyncio.sleep(ANSWER_SECONDS)
    for name, (made, lags, calls) in periods.items():
        responses = [each.seconds * 1e3 for each in made if each.kind]
        ordinary = ordinary_by_second(calls)
        print(f"-- {name}: {len(made)} interactions, {len(made) - len(responses)} failed")
        print(", ".join(f"p{s * 100:.0f} {percentile(responses, s):.0f} ms" for s in (0.5, 0.95, 0.99, 1)))
        print(", ".join(f"{kind}: p95 {percentile(each, 0.95):.3f} s" for kind, each in lags.items()))
        print(f"ordinary requests: {ordinary.total()}, at most {max(ordinary.values(), default=0)} a second")
        print(f"answers of 429: {sum(call.status == 429 for call in calls)}")
    print(f"bot: {megabytes(host):.0f} MB", flush=True)


async def measure(servers, games, seconds):
    async with temporary_host(command=UNPACED) as host:
        discord, load = host.discord, Load(host, Random(0))
        host.environment["BENCH_CLOCK_AHEAD"] = str(NINE - 400 - time.time())
        await host.start()
        parties = await load.set_scene(games)
        await quiet(discord, 1)
        assert await host.stop() == 0
        rooms = [discord.world.new_room(guild_id=discord.new_guild()) for _ in range(servers)]
        store_servers(host, rooms)
        nine = time.monotonic() + SECONDS_TO_START
        host.environment["BENCH_CLOCK_AHEAD"] = str(NINE - SECONDS_TO_START - time.time())
        host.command, host.environment["PSTRO_REVEAL_SECONDS"] = SEEDED, "3"
        discord.limits.on, discord.delay, discord.world.on_write = True, ONE_WAY_SECONDS, load.written
        await host.start()
        gc.disable()  # the simulator's own pauses would count against the bot
        players = [asyncio.create_task(load.keep_playing(parties, index)) for index in range(games)]
        assert nine - time.monotonic() > SECONDS_TO_START / 2, "the start is too near the first period"
        await asyncio.sleep(nine - time.monotonic())
        await watch(host, load, seconds)
        gc.enable()
        for player in players:
            player.cancel() or player.result()
        posts = [posts_in(room) for room in rooms]
        print(f"servers by their number of posts: {dict(Counter(map(len, posts)))}")
        after = [post.created - nine for each in posts for post in each]
        busiest = max(Counter(map(int, after)).values())
        print(f"from {min(after):.0f} to {max(after):.0f} s after 09:00, at most {busiest} in a second")
        assert all(each // PERIOD_SECONDS % 2 == 0 for each in after), "a post came in a period without"
        assert all((read := Post.read(post.text)).played == PEOPLE and read.champions for (post,) in posts)
        assert "Traceback" not in host.log.read_text()


def main(servers=1000, games=300, seconds=300):
    run(measure(servers, games, seconds))
