"""A server in SimCord with the real bot in it, and some friends to play."""

from contextlib import AsyncExitStack, asynccontextmanager
from unittest.mock import patch

import simcord
from simcord import actors, interactions

from bot.client import PstroBot
from bot.game.pieces import Token
from bot.game.state import Face
from bot.settings import Settings
from bot.storage.database import open_database
from tests.support.reading import Channel, LoadedDice, Player, Seen

# SimCord really waits for any timer that is due within its settle timeout. With every timer further off
# than that, time moves only when a test says so.
SETTLE_SECONDS = 5
REVEAL_SECONDS = 12


def seen(message):
    files = [attachment["filename"] for attachment in message.attachments]
    return Seen(
        message.id, message.channel_id, message.content, message.components, files, message.is_ephemeral
    )


class Club:
    def __init__(self, path, seed):
        self.settings = Settings(database=path, reveal_seconds=REVEAL_SECONDS)
        self.dice = LoadedDice(seed)
        self.locales = {}
        self._storage = AsyncExitStack()

    async def new_bot(self):
        self.database = await self._storage.enter_async_context(open_database(self.settings.database))
        self.bot = PstroBot(self.settings, self.database, rng=self.dice, shard_count=1)
        return self.bot

    async def switch_off(self):
        await self.bot.app.shut_down()
        await self._storage.aclose()

    async def restart(self, down_for=0):
        await self.switch_off()
        await self.wait(down_for)
        await self.env.restart_bot(await self.new_bot())
        await self.env.settle()

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def reveal(self):
        await self.wait(REVEAL_SECONDS)

    # Looking

    def messages(self, channel=None):
        return list(self.env.backend.messages.get((channel or self.room).id, {}).values())

    @property
    def table(self):
        return Channel([seen(message) for message in self.messages() if not message.is_ephemeral])

    def private(self, member):
        return [seen(m) for m in self.messages() if m.is_ephemeral and m.visible_to(member.id)]

    def dms(self, member):
        return [seen(message) for message in self.messages(member.user.dm_channel)]

    def cards_in_sight(self):
        everything = (
            message for channel in self.env.backend.messages.values() for message in channel.values()
        )
        return [message for message in map(seen, everything) if "card.png" in message.files]

    @property
    def state(self):
        """What no player could know, for setting a scene and for checking that nothing changed."""
        return self.bot.app.hall.in_channel(self.room.id).state

    def slot_of(self, colour, skip=0):
        game = self.state.game
        return [s for s, t in enumerate(game.pool) if t is Token(colour) and game.faces[s] is Face.DOWN][skip]

    @property
    def mover(self):
        return next(member for member in self.members if member.id == self.table.to_move)

    @property
    def waiter(self):
        return next(member for member in self.members if member.id != self.table.to_move)

    # Doing. Each returns the private answer that it got, if any.

    async def slash(self, member, command, **options):
        return self._answer(await member.slash(self.room, f"pstro {command}", **options))

    async def send_click(self, member, message, custom_id):
        """Also for buttons that are no longer there, as a client that lags would send."""
        stored = self.env.backend.messages[message.channel_id][message.id]
        actor = member if message.channel_id == self.room.id else member.user
        data = {"custom_id": custom_id, "component_type": 2}
        return self._answer(await actors._component_interaction(actor, stored, data))

    async def press(self, member, verb, last=None, on=None):
        message = on or self.table.the(verb)
        return await self.send_click(member, message, message.button(verb, last))

    async def flip(self, colour, member=None, skip=0):
        return await self.send_click(member or self.mover, *self.table.flip(self.slot_of(colour, skip)))

    async def lobby(self, players=2, **options):
        assert await self.slash(self.members[0], "start", **options) is None
        for member in self.members[1:players]:
            assert await self.press(member, "join") is None

    async def hourglass(self, players=2, **options):
        await self.lobby(players, **options)
        assert await self.press(self.members[0], "begin") is None

    async def begin(self, players=2, roll=None, **options):
        self.dice.roll = roll
        await self.hourglass(players, **options)
        for member in self.members[:players]:
            assert await self.press(member, "ready") is None

    async def play(self, until=lambda table: table.having("rematch"), seed=0):
        player = Player(seed)
        for _ in range(3000):
            if until(table := self.table):
                return
            if click := player.next_click(table):
                member = next(member for member in self.members if member.id == click[0])
                assert await self.send_click(member, *click[1:]) is None
            else:
                await self.wait(REVEAL_SECONDS * (2 / 3 if "thinks" in table.panel.text else 1))
        raise AssertionError("the game does not end")

    def _answer(self, result):
        assert result.acknowledged
        if not (result.response and result.ephemeral):
            return None
        stored = self.env.backend.messages[result.response.channel_id].get(result.response.id)
        return seen(stored)


@asynccontextmanager
async def open_club(path, seed=1):
    club, english_payload = Club(path, seed), interactions.base_payload

    def payload_in_own_locale(backend, **fields):  # SimCord's people all read English
        record, payload = english_payload(backend, **fields)
        return record, payload | {"locale": club.locales.get(fields["user_id"], "en-US")}

    with patch.object(interactions, "base_payload", payload_in_own_locale):
        async with simcord.run(await club.new_bot(), settle_timeout=SETTLE_SECONDS) as club.env:
            try:
                club.guild = club.env.create_guild()
                club.room = club.guild.create_text_channel("games")
                names = ("Ala", "Bartek", "Celina", "Darek", "Ewa")
                club.members = [club.guild.add_member(club.env.create_user(name)) for name in names]
                await club.env.settle()
                yield club
            finally:
                await club.switch_off()
