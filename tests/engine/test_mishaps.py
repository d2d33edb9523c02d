"""Seeded evenings on which anything may go wrong at any step, in combinations that nobody thought of."""

import asyncio
from random import Random

import pytest

from bot.game.state import Face
from bot.table.play import is_away
from harness.loopback.world import NEEDED, SEND, VIEW
from harness.loopback_scene import break_storage, until
from harness.reading import EMOJI, Player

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
    def __init__(self, scene, seed):
        self.scene, self.rng, self.player = scene, Random(seed), Player(seed)
        self.people = scene.members[: self.rng.randint(2, 4)]
        self.buttons_seen = []

    @property
    def open(self):
        return self.scene.bot.app.tables.in_channel(self.scene.room.id) is not None

    def seated(self, person):
        return self.scene.state.seat_of(person.id) in self.scene.state.people

    def next_click(self):
        table = self.scene.table
        if len(table.having("ready")) == 1:
            message = table.the("ready")
            return self.rng.choice(self.people), message, message.button(self.rng.choice(["ready", "card"]))
        away = [p for p in self.people if is_away(self.scene.state, p.id) and self.seated(p)]
        if away and (panels := table.offering("back")):
            return away[0], panels[-1], panels[-1].button("back")
        whole = sum(len(message.buttons("flip")) for message in table.messages) == len(
            self.scene.state.game.pool
        )
        click = whole and self.player.next_click(table)
        return click and (next(person for person in self.people if person.id == click[0]), *click[1:])

    async def move(self):
        click = self.next_click()
        await (self.scene.send_click(*click) if click else self.scene.wait(6))

    async def stray_click(self):
        person, rooms = self.rng.choice(self.people), self.scene.world.rooms
        for message in (*self.scene.room.messages.values(), *self.scene.dms(person)):
            if (buttons := message.buttons(enabled=True)) and (
                message.reader == person.id or not message.private
            ):
                self.buttons_seen.append((person, message, self.rng.choice(buttons)["custom_id"]))
        standing = [c for c in self.buttons_seen[-20:] if c[1].id in rooms[c[1].channel_id].messages]
        if standing:
            await self.scene.send_click(*self.rng.choice(standing))

    async def outage(self):
        how, route = self.rng.choice(OUTAGES), self.rng.choice(ROUTES)
        after = self.rng.random() < 0.5 and how != {"status": 429}
        self.scene.discord.faults.clear()
        self.scene.discord.fail(
            route, after=after, times=self.rng.randint(1, 2 if route == "callback" else 8), **how
        )

    async def crash(self):
        """In the middle of one of the requests that a click or a command leads to."""
        scene, gate, click = self.scene, asyncio.Event(), self.next_click()
        scene.discord.faults.clear()
        when = {"skip": self.rng.randrange(4), "after": self.rng.random() < 0.5}
        held = scene.discord.fail(".*", gate=gate, reset=True, times=1000, **when)
        if click and self.rng.random() < 0.7:
            interaction = await scene.discord.click(*click)
        else:
            interaction = await scene.discord.slash(self.people[0], scene.room, "table")
        await until(lambda: held.hits or interaction.kind)
        settling = asyncio.create_task(scene.settle())
        await until(lambda: held.hits or settling.done())
        settling.cancel()
        await scene.switch_off(crash=True)
        scene.discord.faults.clear()
        gate.set()
        scene.time += self.rng.choice([0, 5, 120])
        await scene.switch_on()

    async def deletion(self):
        if messages := [*self.scene.room.messages.values(), *self.scene.dms(self.rng.choice(self.people))]:
            self.scene.world.delete(self.rng.choice(messages))

    async def permissions(self):
        room = self.scene.room
        room.permissions = NEEDED & ~self.rng.choice([SEND, VIEW]) if room.permissions == NEEDED else NEEDED

    async def archive(self):
        self.scene.room.archived = True

    async def repost(self):
        await self.scene.slash(self.rng.choice(self.people), "table")

    async def locked_database(self):
        mend = await break_storage(self.scene, "locked")
        for mishap in self.rng.choices([self.move, self.stray_click, self.repost, self.idle], k=3):
            if self.open:
                await mishap()
        await mend()

    async def closed_dm(self):
        self.scene.world.dm(self.rng.choice(self.people).id).closed = True

    async def departure(self):
        person = self.rng.choice(self.people)
        if len(self.scene.state.people) < 2:
            return  # the game must still reach a result
        if not self.scene.state.counts:
            return  # or it might close, with no result (H15)
        if question := await self.scene.slash(person, self.rng.choice(["leave", "forget"])):
            for button in question.buttons():
                await self.scene.send_click(person, question, button["custom_id"])

    async def idle(self):
        await self.scene.wait(self.rng.choice([3, 40, 130]))


def assert_the_pool_is_current(scene):
    game = scene.state.game
    for message in scene.table.having("flip"):
        for button, face in zip(message.buttons("flip"), message.faces("flip"), strict=True):
            slot = int(button["custom_id"].rpartition(":")[2])
            assert (
                face == {Face.UP: EMOJI[game.pool[slot]], Face.DOWN: "❓", Face.GONE: "▪️"}[game.faces[slot]]
            )


@pytest.mark.parametrize("seed", range(12))
async def test_whatever_happened_the_game_ends_tidily(scene, seed):
    evening = Evening(scene, seed)
    people, rng = evening.people, evening.rng
    scene.dice.seed(seed)
    await scene.lobby(
        len(people), variant="easy", turn_timer=200, computers=int(len(people) < 4 and rng.random() < 0.3)
    )
    await evening.outage()
    await scene.press(people[0], "begin")
    for mishap in rng.choices(list(ODDS), list(ODDS.values()), k=rng.choice([10, 40, 120])):
        if evening.open:
            await getattr(evening, mishap)()

    scene.discord.faults.clear()
    scene.room.permissions = NEEDED
    await scene.wait(20)
    if evening.open and scene.state.paused:
        await scene.slash(next(filter(evening.seated, people)), "table")
    if evening.open:
        assert_the_pool_is_current(scene)
    for _ in range(2000):
        if evening.open:
            await evening.move()
    await scene.wait(3700)  # for the last try at what Discord refused

    assert await scene.database.read("SELECT status FROM games") == [("finished",)]
    assert await scene.database.read("SELECT * FROM ledgers") == []
    assert not scene.cards_in_sight()
    buttons = [button["custom_id"] for message in scene.table.messages for button in message.buttons()]
    assert len(set(buttons)) == len(buttons)
    assert [m.files for m in scene.table.messages if m.buttons(enabled=True)] == [["result.png"]]
    assert all(sum(not dm.private for dm in scene.dms(person)) <= 1 for person in people)
