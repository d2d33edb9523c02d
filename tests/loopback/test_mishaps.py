"""Seeded evenings on which anything may go wrong at any step, in combinations that nobody thought of."""

import asyncio
from random import Random

import pytest

from bot.game.state import Face
from bot.table.play import is_away
from harness.loopback.world import NEEDED, SEND, VIEW
from harness.reading import EMOJI, Player
from harness.rig import break_storage, until

ROUTES = ("open_dm", "send", "edit", "delete", "callback", "token_edit", "token_delete", "send|.*edit")
OUTAGES = ({"status": 429}, {"status": 500}, {"status": 503}, {"reset": True})
ODDS = {
    "move": 20,
    "stray_click": 8,
    "outage": 6,
    "crash": 4,
    "deletion": 2,
    "permissions": 2,
    "archive": 1,
    "repost": 2,
    "idle": 2,
    "locked_database": 2,
    "closed_dm": 1,
    "departure": 0.3,
}


class Evening:
    def __init__(self, rig, seed):
        self.rig, self.rng, self.player = rig, Random(seed), Player(seed)
        self.people = rig.members[: self.rng.randint(2, 4)]
        self.buttons_seen = []

    @property
    def open(self):
        return self.rig.bot.app.tables.in_channel(self.rig.room.id) is not None

    def seated(self, person):
        return self.rig.state.seat_of(person.id) in self.rig.state.people

    def next_click(self):
        table = self.rig.table
        if len(table.having("ready")) == 1:
            message = table.the("ready")
            return self.rng.choice(self.people), message, message.button(self.rng.choice(["ready", "card"]))
        away = [p for p in self.people if is_away(self.rig.state, p.id) and self.seated(p)]
        if away and (panels := table.offering("back")):
            return away[0], panels[-1], panels[-1].button("back")
        whole = sum(len(message.buttons("flip")) for message in table.messages) == len(
            self.rig.state.game.pool
        )
        click = whole and self.player.next_click(table)
        return click and (next(person for person in self.people if person.id == click[0]), *click[1:])

    async def move(self):
        click = self.next_click()
        await (self.rig.send_click(*click) if click else self.rig.wait(6))

    async def stray_click(self):
        person, rooms = self.rng.choice(self.people), self.rig.world.rooms
        for message in (*self.rig.room.messages.values(), *self.rig.dms(person)):
            if (buttons := message.buttons(enabled=True)) and (
                message.reader == person.id or not message.private
            ):
                self.buttons_seen.append((person, message, self.rng.choice(buttons)["custom_id"]))
        standing = [c for c in self.buttons_seen[-20:] if c[1].id in rooms[c[1].channel_id].messages]
        if standing:
            await self.rig.send_click(*self.rng.choice(standing))

    async def outage(self):
        how, route = self.rng.choice(OUTAGES), self.rng.choice(ROUTES)
        after = self.rng.random() < 0.5 and how != {"status": 429}
        self.rig.discord.faults.clear()
        self.rig.discord.fail(
            route, after=after, times=self.rng.randint(1, 2 if route == "callback" else 8), **how
        )

    async def crash(self):
        """In the middle of one of the requests that a click or a command leads to."""
        rig, gate, click = self.rig, asyncio.Event(), self.next_click()
        rig.discord.faults.clear()
        when = {"skip": self.rng.randrange(4), "after": self.rng.random() < 0.5}
        held = rig.discord.fail(".*", gate=gate, reset=True, times=1000, **when)
        if click and self.rng.random() < 0.7:
            interaction = await rig.discord.click(*click)
        else:
            interaction = await rig.discord.slash(self.people[0], rig.room, "table")
        await until(lambda: held.hits or interaction.kind)
        settling = asyncio.create_task(rig.settle())
        await until(lambda: held.hits or settling.done())
        settling.cancel()
        await rig.switch_off(crash=True)
        rig.discord.faults.clear()
        gate.set()
        rig.time += self.rng.choice([0, 5, 120])
        await rig.switch_on()

    async def deletion(self):
        if messages := [*self.rig.room.messages.values(), *self.rig.dms(self.rng.choice(self.people))]:
            self.rig.world.delete(self.rng.choice(messages))

    async def permissions(self):
        room = self.rig.room
        room.permissions = NEEDED & ~self.rng.choice([SEND, VIEW]) if room.permissions == NEEDED else NEEDED

    async def archive(self):
        self.rig.room.archived = True

    async def repost(self):
        await self.rig.slash(self.rng.choice(self.people), "table")

    async def locked_database(self):
        mend = await break_storage(self.rig, "locked")
        for mishap in self.rng.choices([self.move, self.stray_click, self.repost, self.idle], k=3):
            if self.open:
                await mishap()
        await mend()

    async def closed_dm(self):
        self.rig.world.dm(self.rng.choice(self.people).id).closed = True

    async def departure(self):
        person = self.rng.choice(self.people)
        if len(self.rig.state.people) < 2:
            return  # the game must still reach a result
        if not self.rig.state.counts:
            return  # or it might close, with no result (H15)
        if question := await self.rig.slash(person, self.rng.choice(["leave", "forget"])):
            for button in question.buttons():
                await self.rig.send_click(person, question, button["custom_id"])

    async def idle(self):
        await self.rig.wait(self.rng.choice([3, 40, 130]))


def assert_the_pool_is_current(rig):
    game = rig.state.game
    for message in rig.table.having("flip"):
        for button, face in zip(message.buttons("flip"), message.faces("flip"), strict=True):
            slot = int(button["custom_id"].rpartition(":")[2])
            assert (
                face == {Face.UP: EMOJI[game.pool[slot]], Face.DOWN: "❓", Face.GONE: "▪️"}[game.faces[slot]]
            )


@pytest.mark.parametrize("seed", range(12))
async def test_whatever_happened_the_game_ends_tidily(rig, seed):
    evening = Evening(rig, seed)
    people, rng = evening.people, evening.rng
    rig.dice.seed(seed)
    await rig.lobby(
        len(people), variant="easy", turn_timer=200, computers=int(len(people) < 4 and rng.random() < 0.3)
    )
    await evening.outage()
    await rig.press(people[0], "begin")
    for mishap in rng.choices(list(ODDS), list(ODDS.values()), k=rng.choice([10, 40, 120])):
        if evening.open:
            await getattr(evening, mishap)()

    rig.discord.faults.clear()
    rig.room.permissions = NEEDED
    await rig.wait(20)
    if evening.open and rig.state.paused:
        await rig.slash(next(filter(evening.seated, people)), "table")
    if evening.open:
        assert_the_pool_is_current(rig)
    for _ in range(2000):
        if evening.open:
            await evening.move()
    await rig.wait(3700)  # for the last try at what Discord refused

    assert await rig.database.read("SELECT status FROM games") == [("finished",)]
    assert await rig.database.read("SELECT * FROM ledgers") == []
    assert not rig.cards_in_sight()
    buttons = [button["custom_id"] for message in rig.table.messages for button in message.buttons()]
    assert len(set(buttons)) == len(buttons)
    assert [m.files for m in rig.table.messages if m.buttons(enabled=True)] == [["result.png"]]
    assert all(sum(not dm.private for dm in rig.dms(person)) <= 1 for person in people)
