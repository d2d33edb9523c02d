"""People at a game night on the loopback Discord, who go by what they see."""

import asyncio
import re

from bot.actions.night import DOUBLE_TAP_SECONDS
from harness.loopback_scene import PATIENCE_SECONDS, public
from harness.process import Party
from harness.reading import Player, points_in


class TableParty(Party):
    """The people of one table, in its thread."""

    def __init__(self, discord, room, people, seed, memory=1.0):
        self.discord, self.room, self.people = discord, room, people
        self.player = Player(seed, memory)
        self.look_again()

    @property
    def finished(self):
        return bool(self.table.having("review"))

    def next_action(self):
        return super().next_action() if self.table.messages else None


class Crowd:
    def __init__(self, discord, size, room=None):
        self.discord, self.world = discord, discord.world
        self.room = room or self.world.new_room()
        self.people = [self.world.new_person(f"Guest {number}") for number in range(size)]
        self.by_id = {person.id: person for person in self.people}

    @property
    def host(self):
        return self.people[0]

    @property
    def standings(self):
        """The night's one message: its invitation, its lobby, its standings or its end."""
        (message,) = self._all_standings
        return message

    @property
    def _all_standings(self):
        return [message for message in public(self.room).messages if "🌙" in message.text]

    @property
    def trophies(self):
        return [message for message in public(self.room).messages if "🏆" in message.text]

    def shows(self, words):
        return any(words in message.text for message in public(self.room).messages)

    def threads(self, round_number=None):
        """List the night's threads, or those of one round, by their tables' numbers."""
        rooms = [room for room in self.world.rooms.values() if room.parent_id == self.room.id]
        numbered = [([*map(int, re.findall(r"\d+", room.name))], room) for room in rooms]
        return [
            room for (_, of, _), room in sorted(numbered, key=lambda n: n[0]) if round_number in (None, of)
        ]

    def seated(self, thread):
        named = re.findall(r"<@(\d+)>", " ".join(message.text for message in public(thread).messages))
        return [self.by_id[int(user_id)] for user_id in dict.fromkeys(named)]

    def cards(self):
        dms = (self.world.dm(person.id).messages.values() for person in self.people)
        return [message for messages in dms for message in messages if "card.png" in message.files]

    def points(self, message=None):
        """The points in the standings, or in another message, by person and best first."""
        return {
            self.by_id[user_id]: points for user_id, points in points_in(message or self.standings).items()
        }

    def party(self, thread, seed=0, memory=1.0):
        return TableParty(self.discord, thread, self.by_id, seed, memory)

    async def click(self, person, verb, on=None):
        """Press one of the night's buttons. Returns the interaction, which may have yet to be answered."""
        message = on or self._all_standings[-1]  # for a moment there are two, as they move
        (custom_id,) = [b["custom_id"] for b in message.buttons() if b["custom_id"].split(":")[4] == verb]
        return await self.discord.click(person, message, custom_id)


class SceneNight(Crowd):
    """A crowd on the scene's clock. Whatever someone does returns its private answer, or None."""

    def __init__(self, scene, size):
        super().__init__(scene.discord, size, scene.room)
        self.scene = scene

    async def slash(self, person, command, room=None, **options):
        return await self.scene.outcome(
            await self.discord.slash(person, room or self.room, command, **options)
        )

    async def press(self, person, verb, on=None):
        return await self.scene.outcome(await self.click(person, verb, on))

    async def lobby(self, size=None, **options):
        assert await self.slash(self.host, "night", **{"variant": "easy"} | options) is None
        for person in self.people[1:size]:
            assert await self.press(person, "join") is None

    async def begin(self, size=None, **options):
        await self.lobby(size, **options)
        assert await self.press(self.host, "begin") is None

    async def play(self, thread, until=lambda: False):
        party = self.party(thread)
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (party.finished or until()):
                if action := party.next_action():
                    assert await self.scene.outcome(await action) is None
                else:
                    await self.scene.wait(self.scene.settings.reveal_seconds)

    async def play_until_it_counts(self, thread):
        table = self.scene.bot.app.tables.in_channel(thread.id)
        await self.play(thread, until=lambda: table.state.counts)

    async def cut_round(self, person=None):
        """End the round early: play each table until it counts, have the host score them, and agree."""
        for thread in self.threads():
            if self.scene.bot.app.tables.in_channel(thread.id):
                await self.play_until_it_counts(thread)
        await self.scene.wait(DOUBLE_TAP_SECONDS)
        question = await self.press(person or self.host, "next")
        await self.press(person or self.host, "score", on=question)
        await self.agree_to_score()

    async def agree_to_score(self):
        """Have everyone say yes at each table that is asked to be scored as it stands."""
        for thread in self.threads():
            table = self.scene.bot.app.tables.in_channel(thread.id)
            for person in table.state.people.values() if table and table.state.asked_to_score else ():
                if not table.state.over and table.state.seat_of(person.user_id) not in table.state.voters:
                    question = await self.slash(self.by_id[person.user_id], "stop", thread)
                    await self.scene.press(self.by_id[person.user_id], "agree", on=question)
