"""How long one new table waits while a crowd steps through Replay, or asks for the daily deal.

Rate limits are on, and a round trip takes 100 ms. People click again a second after an answer.
"""

import asyncio
import time
from collections import Counter

from benchmarks.common import is_busy, percentile, quiet, run, seeded_party, temporary_host
from harness.loopback.world import ANSWER_SECONDS
from harness.loopback_scene import public

ONE_WAY_SECONDS, THINKING_SECONDS = 0.05, 1
PATIENCE_SECONDS = 180


async def seconds_until(condition):
    began = time.monotonic()
    while not condition():  # noqa: ASYNC110 (it watches several rooms)
        await asyncio.sleep(0.01)
    return time.monotonic() - began


async def time_a_table(discord, seed):
    """Four new people open a game. Returns their waits for the cards and the pool; None if told busy."""
    party = seeded_party(discord, seed, 4, turn_timer=600)
    for _ in ("start", "join", "join", "join", "begin"):
        await asyncio.sleep(THINKING_SECONDS / 2)
        if is_busy(await party.step()):
            return None
    cards = await seconds_until(lambda: all(dm and dm[0].files for dm in party.dms()))
    for _ in party.people:
        await party.step()
    return cards, await seconds_until(lambda: party.table.having("board"))


async def beside(crowd, discord, seed):
    """Open a table every two seconds while the crowd is at work, and report on both."""
    asked, crowding, tables = len(discord.world.interactions), asyncio.gather(*crowd), []
    while not crowding.done():
        tables.append(asyncio.create_task(time_a_table(discord, seed + len(tables))))
        await asyncio.wait([crowding], timeout=2)
    waits = [each for each in await asyncio.gather(*tables) if each]
    await asyncio.sleep(ANSWER_SECONDS)
    made = list(discord.world.interactions.values())[asked:]
    print(f"{len(made)} interactions, {sum(not each.kind for each in made)} failed")
    print(f"{len(tables)} tables, {len(tables) - len(waits)} told busy")
    for name, seconds in zip(
        ("cards after Begin", "pool after Ready"), zip(*waits, strict=True), strict=False
    ):
        print(f"{name}: median {percentile(seconds, 0.5):.2f} s, slowest {max(seconds):.2f} s")
    print(f"answers of 4xx: {dict(Counter(call.status for call in discord.calls if call.status >= 400))}")
    return crowding.result()


async def step_through_replay(discord, result, steps):
    """Returns the seconds that each step took to be shown. They give up if they are told busy."""
    person, seconds = discord.world.new_person("Viewer"), []
    opening = await discord.click(person, result, result.button("replay"))
    await seconds_until(lambda: opening.private)
    (message,) = opening.private
    while len(seconds) < steps and not is_busy(opening):
        await asyncio.sleep(THINKING_SECONDS)
        shown = message.writes
        step = await discord.click(person, message, message.button("replay", "next"))
        took = await seconds_until(lambda shown=shown, step=step: message.writes > shown or is_busy(step))
        if is_busy(step):
            break
        seconds.append(took)
    return seconds


async def ask_for_the_daily_deal(discord, room, after):
    """Go from the command on a server to the first turn in the DM. Returns how far they got."""
    person = discord.world.new_person("Early bird")
    dm = discord.world.dm(person.id)
    await asyncio.sleep(after)
    interaction = await discord.slash(person, room, "daily")
    await seconds_until(lambda: interaction.private)
    for verb, then in (("daily", "ready"), ("ready", "board")):
        if is_busy(interaction):
            return "told busy"
        await seconds_until(lambda verb=verb: public(dm).having(verb))
        await asyncio.sleep(THINKING_SECONDS)
        message = public(dm).the(verb)
        interaction = await discord.click(person, message, message.button(verb))
        await seconds_until(lambda i=interaction, then=then: is_busy(i) or public(dm).having(then))
    return "playing"


async def within_patience(asking):
    try:
        return await asyncio.wait_for(asking, PATIENCE_SECONDS)
    except TimeoutError:
        return f"not playing after {PATIENCE_SECONDS} s"


async def measure(viewers, early_birds):
    async with temporary_host() as host:
        discord = host.discord
        await host.start()
        await (played := seeded_party(discord, 0, 4, memory=0.5)).play()
        await quiet(discord, 1)
        discord.limits.on, discord.delay = True, ONE_WAY_SECONDS

        print(f"-- {viewers} people step through Replay")
        crowd = [step_through_replay(discord, played.table.the("replay"), 6) for _ in range(viewers)]
        steps = [seconds for each in await beside(crowd, discord, 100) for seconds in each]
        assert steps, "every viewer was told that the bot is busy"
        middle, slowest = percentile(steps, 0.5), max(steps)
        print(f"{len(steps)} of {6 * viewers} steps shown: median {middle:.2f} s, slowest {slowest:.2f} s")

        print(f"-- {early_birds} people ask for the daily deal in 10 s")
        room = discord.world.new_room()
        crowd = [ask_for_the_daily_deal(discord, room, 10 * n / early_birds) for n in range(early_birds)]
        began = time.monotonic()
        outcomes = Counter(await beside(map(within_patience, crowd), discord, 200))
        print(f"after {time.monotonic() - began:.0f} s: {dict(outcomes)}")
        assert "Traceback" not in host.log.read_text()


def main(viewers=100, early_birds=300):
    run(measure(viewers, early_birds))
