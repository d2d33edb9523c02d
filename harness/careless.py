"""Careless people for the soak: at a table, at a game night, or alone in their DM.

They go by what they see, or once saw.
"""

import asyncio
import re
import time
from contextlib import suppress
from random import Random

from harness.loopback.world import CREATE_THREADS, NEEDED, SEND, SEND_IN_THREADS, VIEW
from harness.loopback_scene import public
from harness.reading import Channel, Player

TIMER_SECONDS = 5  # the shortest turn and hourglass that the command offers
QUICK_GAME = {"variant": "easy", "hourglass": TIMER_SECONDS, "turn_timer": TIMER_SECONDS}
ODDS = {"move": 70, "double_tap": 10, "stray": 14, "repost": 1, "nap": 1, "quit": 0.25}
ODDS |= {"deletion": 1.5, "lockout": 0.7}


def game_of(message):
    """The id of the game that a message's buttons belong to, or 0."""
    buttons = message.buttons()
    return max((int(button["custom_id"].split(":")[1]) for button in buttons), default=0)


def is_result(message):
    return not message.private and bool(message.buttons("review"))


def is_standings(message):
    """Whether it is a night's message: its lobby, its standings, or what is left when it ends."""
    return (
        not message.private and message.text.startswith(("## 🌙", "## 🏆")) and "Pstro! night" in message.text
    )


def is_invitation(message):
    return bool(message.content and message.buttons("daily"))


def is_trophy(message):
    return is_standings(message) and "🏆" in message.text


def is_shared_result(message):
    return not message.private and bool(message.buttons("replay")) and not is_result(message)


class NewestGame:
    """Follows the newest game in one room, with a fresh memory for each game."""

    def __init__(self, room, rng):
        self.room, self._rng = room, rng
        self.id, self.player = 0, None

    def look(self):
        """Its public messages."""
        messages = public(self.room).messages
        newest = max([self.id, *map(game_of, messages)])
        if newest != self.id:
            self.id, self.player = newest, Player(self._rng.random())
        return Channel([message for message in messages if newest and game_of(message) == newest])


class Careless:
    """People who mostly play, and now and then do each of the other things in ODDS.

    A subclass says what they play: how it is opened, in which rooms, and what the sensible click is.
    """

    permissions = NEEDED  # the bot's, unless it is locked out
    lockouts = (VIEW, SEND | SEND_IN_THREADS)
    lingering = False  # they still have something to do, though their games are over

    def __init__(self, soak, seed, sizes, room_types=(0,)):
        self.soak, self.discord, self.rng = soak, soak.discord, Random(seed)
        world, rng = self.discord.world, self.rng
        self.room = world.new_room(type=rng.choice(room_types), permissions=self.permissions)
        self.people = {(p := world.new_person("Someone")).id: p for _ in range(rng.choice(sizes))}
        self.dms = {user_id: world.dm(user_id) for user_id in self.people}
        for dm in self.dms.values():
            dm.closed = rng.random() < 0.15
        self.asked_to_leave, self.pending = set(), set()
        self._games, self._remembered, self._back_at = {}, [], {}
        self._unlock_at = self._changed_at = 0

    @property
    def channels(self):
        """Their rooms on the server."""
        return [self.room]

    @property
    def rooms(self):
        return [*self.channels, *self.dms.values()]

    @property
    def game_rooms(self):
        """The rooms in which their tables stand."""
        return self.channels

    async def step(self):
        """Do one thing, and wait a little for what comes of it."""
        if time.monotonic() > self._unlock_at or self.soak.calm:
            self.unlock()
        for room in self.rooms:
            room.changed.clear()
        (act,) = ["move"] if self.soak.calm else self.rng.choices(list(ODDS), list(ODDS.values()))
        sent = await getattr(self, act)()
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                await (asyncio.shield(sent.answered) if sent else self._any_change())
                await asyncio.sleep(self.rng.uniform(0, 0.03))

    async def _any_change(self):
        waits = [asyncio.create_task(room.changed.wait()) for room in {self.room, *self.game_rooms}]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()

    # What they do. Each returns the interaction that it sent, if any.

    async def move(self):
        """Make the sensible click, or open the game, or prod one that looks stuck."""
        if click := self._sensible_click():
            self._changed_at = time.monotonic()
            self._remembered.append(click)
            return await self._click(*click)
        if self.has_opened():
            patience, remedies = 2, [self.repost, self.stray]
        else:  # it may be open after all, with a lobby that was deleted before they saw it
            patience, remedies = 0.5, [self._open, self._open, self.repost]
        if time.monotonic() < self._changed_at + patience:
            return None
        self._changed_at = time.monotonic()
        return await self.rng.choice(remedies)()

    async def double_tap(self):
        if click := self._sensible_click():
            await self._click(*click)
            return await self._click(*click)
        return None

    async def stray(self):
        """Press any button in sight, or one that a lagging phone still shows."""
        person = self._anyone()
        for room in (*self.channels, self.dms[person.id]):
            for message in room.messages.values():
                if (not message.private or message.reader == person.id) and message.buttons(enabled=True):
                    custom_id = self.rng.choice(message.buttons(enabled=True))["custom_id"]
                    if not (self.soak.calm and custom_id.endswith((":rematch", ":daily"))):
                        self._remembered.append((person, message, custom_id))
        recent = self._remembered[-self.rng.choice([3, 3, 30]) :]
        return await self._click(*self.rng.choice(recent)) if recent else None

    async def repost(self):
        return await self._slash(self._anyone(), self.rng.choice(self.game_rooms), "table")

    async def nap(self):
        self._back_at[self._anyone().id] = time.monotonic() + TIMER_SECONDS * self.rng.uniform(1.2, 4)

    async def quit(self):
        """Ask to leave or to stop. If that needs a confirmation, a stray click may give it."""
        room, command = self.rng.choice(self.game_rooms), self.rng.choice(["leave", "stop"])
        return await self._slash(self._anyone(), room, command)

    async def deletion(self):
        if messages := [*filter(self._may_delete, self.rng.choice(self.rooms).messages.values())]:
            self.discord.world.delete(self.rng.choice(messages))
            self.soak.counts["deleted messages"] += 1

    async def lockout(self):
        """Take a permission from the bot for a moment."""
        self._lock()
        self._unlock_at = time.monotonic() + self.rng.uniform(0.5, 3)
        self.soak.counts["lost permissions"] += 1

    def _lock(self):
        lost = self.rng.choice(self.lockouts)
        for room in self.channels:
            room.permissions = self.permissions & ~lost

    def unlock(self):
        for room in self.channels:
            room.permissions = self.permissions

    def _may_delete(self, message):
        """Spare what is posted once and never again, so that it can be counted at the end."""
        return not (is_result(message) or is_trophy(message) or is_shared_result(message))

    # Choosing a click

    def _anyone(self):
        return self.rng.choice(list(self.people.values()))

    def _game_in(self, room):
        if room.id not in self._games:
            self._games[room.id] = NewestGame(room, self.rng)
        return self._games[room.id]

    def _sensible_click(self):
        """(person, message, custom_id) for someone who is awake, or None."""
        clicks = [
            click
            for click in self._choices()
            if click and (self.soak.calm or time.monotonic() > self._back_at.get(click[0], 0))
        ]
        if not clicks:
            return None
        user_id, message, custom_id = self.rng.choice(clicks)
        return self.people[user_id], message, custom_id

    def _choices(self):
        """The next click in each of their games, as (user id, message, custom_id) or None."""
        for game in map(self._game_in, self.game_rooms):
            if (table := game.look()).messages:
                yield self._choose(table, game.player)

    def _choose(self, table, player):
        last, rng = table.messages[-1], self.rng
        if last.buttons("card"):
            if not (reading := [user_id for user_id in self.people if f"👀 <@{user_id}>" in last.text]):
                return None
            user_id = rng.choice(reading)
            here = self.discord.world.rooms[last.channel_id].messages.values()
            own = [
                *self.dms[user_id].messages.values(),
                *(m for m in here if m.private and m.reader == user_id),
            ]
            if cards := [m for m in own if m.buttons("ready", enabled=True) and game_of(m) == game_of(last)]:
                return user_id, cards[-1], cards[-1].button("ready")
            return user_id, last, last.button("card")
        if last.buttons("back") and rng.random() < 0.5:
            return self._anyone().id, last, last.button("back")
        return player.next_click(table)

    async def _click(self, person, message, custom_id):
        if custom_id.split(":")[2] in ("leave", "quit"):
            self.asked_to_leave.add(person.id)
        return self.soak.expect_answer(self, await self.discord.click(person, message, custom_id))

    async def _slash(self, person, room, name, **options):
        if name == "leave":
            self.asked_to_leave.add(person.id)
        return self.soak.expect_answer(self, await self.discord.slash(person, room, name, **options))


class CarelessGroup(Careless):
    """One to four friends at a table, in a channel or a thread of their own."""

    aim = "games at a table"

    def __init__(self, soak, seed):
        super().__init__(soak, seed, sizes=(1, 2, 2, 3, 4), room_types=(0, 0, 11))
        self._game = self._game_in(self.room)

    def has_opened(self):
        return self._game.id

    async def _open(self):
        return await self._slash(self._anyone(), self.room, "start", **QUICK_GAME)

    async def move(self):
        """After the troubles, leave a game of several computers, which would take minutes.

        They still click now and then, since an ending that Discord refused waits for a click.
        """
        slow = self.soak.calm and any(m.text.count("🤖") > 1 for m in self._game.look().having("board"))
        if slow and self.rng.random() < 0.8:
            return await self._go_home()
        return await super().move()

    async def _go_home(self):
        person = self._anyone()
        asked = [m for m in self.room.messages.values() if m.reader == person.id and m.buttons("quit")]
        if asked and game_of(asked[-1]) == self._game.id:
            return await self._click(person, asked[-1], asked[-1].button("quit"))
        return await self._slash(person, self.room, "leave")

    def _choose(self, table, player):
        last, rng = table.messages[-1], self.rng
        if not last.buttons("join"):
            return super()._choose(table, player)
        seated = [int(each) for each in re.findall(r"<@(\d+)>", last.text)]
        absent = [user_id for user_id in self.people if user_id not in seated]
        if absent and last.buttons("join", enabled=True) and rng.random() < 0.8:
            return rng.choice(absent), last, last.button("join")
        alone = last.text.count("free seat") == 3
        return seated[0], last, last.button("computer" if alone else "begin")


class CarelessNight(Careless):
    """A game night of one or two rounds, at one or two tables."""

    aim = "nights"
    permissions = NEEDED | CREATE_THREADS
    lockouts = (*Careless.lockouts, CREATE_THREADS)

    def __init__(self, soak, seed):
        super().__init__(soak, seed, sizes=(2, 3, 5, 5, 6))
        self.rounds = self.rng.choice([1, 2, 2])
        self._seen = False

    @property
    def threads(self):
        return [room for room in self.discord.world.rooms.values() if room.parent_id == self.room.id]

    @property
    def channels(self):
        return [self.room, *self.threads]

    def has_opened(self):
        return self._seen

    async def _open(self):
        return await self._slash(self._anyone(), self.room, "night", rounds=self.rounds, **QUICK_GAME)

    async def quit(self):
        return await super().quit() if self._seen else None  # or they might come to open a second night

    def _choices(self):
        yield from super()._choices()
        if standings := [*filter(is_standings, self.room.messages.values())]:
            self._seen = True
            yield self._choose_at_standings(standings[-1])

    def _choose_at_standings(self, message):
        """Outside a round people join, and the host goes on. In a round the host retries a refused thread."""
        live = {b["custom_id"].split(":")[4]: b["custom_id"] for b in message.buttons("night", enabled=True)}
        text, rng = message.text, self.rng
        if not live or ("### Round" in text and "⚠️" not in text):
            return None
        resting = text.partition("💤 Sitting out")[2]
        absent = [
            user_id
            for user_id in self.people
            if f"<@{user_id}>" in resting or not re.search(f"<@{user_id}>(?! 💤| 🚪)", text)
        ]
        too_few = len(self.people) - len(absent) < 2
        if absent and "join" in live and (too_few or rng.random() < 0.9):
            return rng.choice(absent), message, live["join"]
        host = re.search(r"<@(\d+)> 👑", text)
        return host and (int(host[1]), message, live.get("begin") or live["next"])


class CarelessLoner(Careless):
    """One person who plays in their DM. They come for one kind of game, and may ask for the others too."""

    AIMS = {"start": "private games", "daily": "daily deals", "learn": "lessons"}  # noqa: RUF012

    def __init__(self, soak, seed, command):
        super().__init__(soak, seed, sizes=(1,))
        (self.person,), (self.dm,) = self.people.values(), self.dms.values()
        self.command, self.aim = command, self.AIMS[command]
        self._game = self._game_in(self.dm)
        self._after_a_try = ["share", "share", "ask again"]

    @property
    def game_rooms(self):
        return [self.dm]

    @property
    def lingering(self):
        return bool(self._after_a_try and public(self.dm).having("share"))

    def has_opened(self):
        return self._game.id

    async def _open(self):
        """Ask for the daily deal on the server, so that Share has a channel to post in."""
        return await self._ask_for(self.command, self.room if self.command == "daily" else None)

    async def _ask_for(self, command, room=None):
        if command == "start":
            return await self._slash(self.person, self.dm, "start", **QUICK_GAME)
        return await self._slash(self.person, room or self.rng.choice([self.room, self.dm]), command)

    async def move(self):
        if not self.lingering:
            return await super().move()
        if self._after_a_try.pop(0) == "ask again":
            return await self._ask_for("daily")
        result = public(self.dm).having("share")[-1]
        return await self._click(self.person, result, result.button("share"))

    async def repost(self):
        if self.soak.calm or not self.has_opened() or self.rng.random() < 0.5:
            return await super().repost()
        return await self._ask_for(self.rng.choice([self.command, *self.AIMS]))

    def _lock(self):
        super()._lock()
        self.dm.closed = True

    def unlock(self):
        super().unlock()
        self.dm.closed = False

    def _may_delete(self, message):
        """Spare the card as well. It holds the only Ready, and a lesson's has no hourglass."""
        return super()._may_delete(message) and not (message.content or message.buttons("ready"))

    def _choices(self):
        yield from super()._choices()
        for invitation in filter(is_invitation, public(self.dm).messages):
            yield self.person.id, invitation, invitation.button("daily")

    def _choose(self, table, player):
        if cards := table.offering("ready"):
            return self.person.id, cards[-1], cards[-1].button("ready")
        return player.next_click(table)
