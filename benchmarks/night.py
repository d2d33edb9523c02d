"""A night of 24 people on the real process with rate limits on: failed clicks, and the time to deal a round.

The host presses Next the moment that a round ends, while its results and last boards are still going out.
"""

import asyncio
import time
from collections import Counter

from benchmarks.common import percentile, run, temporary_host
from harness.loopback.world import ANSWER_SECONDS
from harness.loopback_scene import until
from harness.night import Crowd

TARGET_SECONDS = 5
ONE_WAY_SECONDS = 0.05  # to Discord, and again back
THINKING_SECONDS = 0.5  # far quicker than people, so that the channels' limits are felt


class Evening:
    def __init__(self, discord, people):
        self.discord, self.crowd = discord, Crowd(discord, people)
        self.interactions, self.card_times = [], {}
        discord.world.on_write = self._written

    def _written(self, message):
        if "card.png" in message.files:
            self.card_times.setdefault(message.id, message.written_at)

    async def see_through(self, interaction):
        self.interactions.append(interaction)
        await asyncio.wait([interaction.answered], timeout=ANSWER_SECONDS)
        return interaction

    async def press(self, person, verb):
        return await self.see_through(await self.crowd.click(person, verb))

    async def play_table(self, thread, seed):
        party = self.crowd.party(thread, seed, memory=0.8)
        while interaction := await party.act():
            await self.see_through(interaction)
            if interaction.private or not interaction.kind:
                party.look_again()
            await asyncio.sleep(THINKING_SECONDS)

    async def play_round(self, number, last):
        crowd = self.crowd
        self.card_times.clear()
        began = (await self.press(crowd.host, "begin" if number == 1 else "next")).sent_at
        await until(lambda: len(self.card_times) == len(crowd.people))
        seconds = max(self.card_times.values()) - began
        print(f"round {number}: last of {len(self.card_times)} cards after {seconds:.2f} s", flush=True)
        threads = enumerate(crowd.threads(number), start=10 * number)
        tables = [asyncio.create_task(self.play_table(thread, seed)) for seed, thread in threads]
        while not (crowd.trophies if last else crowd.shows(f"After round {number}")):
            crowd.room.changed.clear()
            await crowd.room.changed.wait()
        for table in tables:
            table.cancel() or table.result()
        return seconds


async def measure(people, rounds, variant):
    async with temporary_host(reveal=1) as host:
        discord = host.discord
        discord.limits.on, discord.delay = True, ONE_WAY_SECONDS
        evening = Evening(discord, people)
        crowd, began = evening.crowd, time.monotonic()
        await host.start()
        await evening.see_through(
            await discord.slash(crowd.host, crowd.room, "night", rounds=rounds, variant=variant)
        )
        await asyncio.gather(*(evening.press(person, "join") for person in crowd.people[1:]))
        slowest = max([await evening.play_round(n, n == rounds) for n in range(1, rounds + 1)])

        made = evening.interactions
        responses = [each.seconds * 1e3 for each in made if each.kind]
        failed, refused = len(made) - len(responses), sum(bool(each.private) for each in made)
        print(f"slowest deal: {slowest:.2f} s of {TARGET_SECONDS} s allowed")
        print(f"a request's round trip: {2e3 * ONE_WAY_SECONDS:.0f} ms")
        print(f"{len(made)} interactions in {time.monotonic() - began:.0f} s")
        print(f"failed: {failed}, refused: {refused}")
        print(f"response: p50 {percentile(responses, 0.5):.0f} ms, slowest {max(responses):.0f} ms")
        print(f"answers of 4xx: {dict(Counter(call.status for call in discord.calls if call.status >= 400))}")
        assert len(crowd.points(crowd.trophies[0])) == people
        assert "Traceback" not in host.log.read_text()
        assert not discord.world.violations


def main(people=24, rounds=3, variant="easy"):
    run(measure(people, rounds, variant))
