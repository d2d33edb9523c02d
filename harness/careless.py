"""Careless friends in a channel of their own, for the soak. They go by what they see, or once saw."""

import asyncio
import re
import time
from contextlib import suppress
from random import Random

from harness.loopback.world import NEEDED, SEND, SEND_IN_THREADS, VIEW
from harness.reading import Channel, Player

TIMER_SECONDS = 5  # the shortest turn and hourglass that the command offers
ODDS = {"move": 70, "double_tap": 10, "stray": 14, "repost": 1, "nap": 1, "quit": 0.25}
ODDS |= {"deletion": 1.5, "lockout": 0.7}


def game_of(message):
    buttons = message.buttons()
    return int(buttons[0]["custom_id"].split(":")[1]) if buttons else 0


class CarelessGroup:
    def __init__(self, soak, seed):
        self.soak, self.discord, self.rng = soak, soak.discord, Random(seed)
        world, rng = self.discord.world, self.rng
        self.room = world.new_room(type=rng.choice([0, 0, 11]), permissions=NEEDED)
        self.people = {(p := world.new_person("Someone")).id: p for _ in range(rng.choice([1, 2, 2, 3, 4]))}
        self.dms = {user_id: world.dm(user_id) for user_id in self.people}
        for dm in self.dms.values():
            dm.closed = rng.random() < 0.15
        self.asked_to_leave, self.pending = set(), set()
        self._player, self._game = Player(seed), 0
        self._remembered, self._back_at = [], {}
        self._unlock_at = self._changed_at = 0

    @property
    def rooms(self):
        return [self.room, *self.dms.values()]

    async def step(self):
        """One thing done, and a short wait for what comes of it."""
        now, room = time.monotonic(), self.room
        if now > self._unlock_at or self.soak.calm:
            room.permissions = NEEDED
        room.changed.clear()
        (act,) = ["move"] if self.soak.calm else self.rng.choices(list(ODDS), list(ODDS.values()))
        sent = await getattr(self, act)()
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                await (asyncio.shield(sent.answered) if sent else room.changed.wait())
                await asyncio.sleep(self.rng.uniform(0, 0.03))

    async def move(self):
        if self.soak.calm and any(m.text.count("🤖") > 1 for m in self._table().having("board")):
            return await self._go_home()  # computers keep to the channel's rate limit, and would take minutes
        if click := self._sensible_click():
            self._changed_at = time.monotonic()
            self._remembered.append(click)
            return await self._click(*click)
        if not self._game:
            timers = {"hourglass": TIMER_SECONDS, "turn_timer": TIMER_SECONDS}
            return await self._slash(self._anyone(), "start", variant="easy", **timers)
        if time.monotonic() > self._changed_at + 2:  # it looks stuck
            self._changed_at = time.monotonic()
            return await self.rng.choice([self.repost, self.stray])()
        return None

    async def double_tap(self):
        if click := self._sensible_click():
            await self._click(*click)
            return await self._click(*click)
        return None

    async def stray(self):
        """Any button in sight, or one that a lagging phone still shows."""
        person = self._anyone()
        for message in (*self.room.messages.values(), *self.dms[person.id].messages.values()):
            if (not message.private or message.reader == person.id) and message.buttons(enabled=True):
                button = self.rng.choice(message.buttons(enabled=True))
                if not (self.soak.calm and button["custom_id"].endswith(":rematch")):
                    self._remembered.append((person, message, button["custom_id"]))
        recent = self._remembered[-self.rng.choice([3, 3, 30]) :]
        return await self._click(*self.rng.choice(recent)) if recent else None

    async def repost(self):
        return await self._slash(self._anyone(), "table")

    async def nap(self):
        self._back_at[self._anyone().id] = time.monotonic() + TIMER_SECONDS * self.rng.uniform(1.2, 4)

    async def quit(self):
        """If it asks for a confirmation, a stray click may give that."""
        return await self._slash(self._anyone(), self.rng.choice(["leave", "stop"]))

    async def deletion(self):
        messages = [m for m in self.rng.choice(self.rooms).messages.values() if not m.buttons("rematch")]
        if messages:
            self.discord.world.delete(self.rng.choice(messages))
            self.soak.counts["deleted messages"] += 1

    async def lockout(self):
        self.room.permissions = NEEDED & ~self.rng.choice([VIEW, SEND | SEND_IN_THREADS])
        self._unlock_at = time.monotonic() + self.rng.uniform(0.5, 3)
        self.soak.counts["lost permissions"] += 1

    async def _go_home(self):
        person = self._anyone()
        asked = [m for m in self.room.messages.values() if m.reader == person.id and m.buttons("quit")]
        if asked and game_of(asked[-1]) == self._game:
            return await self._click(person, asked[-1], asked[-1].button("quit"))
        return await self._slash(person, "leave")

    def _anyone(self):
        return self.rng.choice(list(self.people.values()))

    def _table(self):
        """The newest game's messages."""
        public = [message for message in self.room.messages.values() if not message.private]
        newest = max([self._game, *map(game_of, public)])
        if newest != self._game:
            self._game, self._player = newest, Player(self.rng.random())
        return Channel([message for message in public if newest and game_of(message) == newest])

    def _sensible_click(self):
        table = self._table()
        click = self._choose(table) if table.messages else None
        if click and (self.soak.calm or time.monotonic() > self._back_at.get(click[0], 0)):
            return self.people[click[0]], *click[1:]
        return None

    def _choose(self, table):
        last, rng = table.messages[-1], self.rng
        if last.buttons("join"):
            seated = [int(each) for each in re.findall(r"<@(\d+)>", last.text)]
            absent = [user_id for user_id in self.people if user_id not in seated]
            if absent and last.buttons("join", enabled=True) and rng.random() < 0.8:
                return rng.choice(absent), last, last.button("join")
            alone = "\n2. " not in last.text
            return seated[0], last, last.button("computer" if alone else "begin")
        if last.buttons("ready"):
            if not (reading := [user_id for user_id in self.people if f"👀 <@{user_id}>" in last.text]):
                return None
            user_id = rng.choice(reading)
            cards = [m for m in self.dms[user_id].messages.values() if m.buttons("ready", enabled=True)]
            message = rng.choice([last, *cards])
            return user_id, message, message.button("ready")
        if last.buttons("back") and rng.random() < 0.5:
            return self._anyone().id, last, last.button("back")
        return self._player.next_click(table)

    async def _click(self, person, message, custom_id):
        if custom_id.split(":")[2] in ("leave", "quit"):
            self.asked_to_leave.add(person.id)
        return self.soak.expect_answer(self, await self.discord.click(person, message, custom_id))

    async def _slash(self, person, name, **options):
        if name == "leave":
            self.asked_to_leave.add(person.id)
        return self.soak.expect_answer(self, await self.discord.slash(person, self.room, name, **options))
