"""Five friends in one channel with the real bot. A subclass supplies the Discord that they are in.

Whatever a friend does returns the private answer that it got, or None.
"""

from contextlib import AsyncExitStack
from dataclasses import replace

from bot.client import PstroBot
from bot.game.pieces import Token
from bot.game.state import Face, Step
from bot.settings import Settings
from bot.storage.database import open_database
from bot.table.deadlines import BEFORE_A_PICK, SHOWING_A_MATCH
from harness.reading import LoadedDice, Player

NAMES = ("Ala", "Bartek", "Celina", "Darek", "Ewa")
REVEAL_SECONDS = 36  # so that even a computer's shortest pause is one that SimCord does not wait out


class Scene:
    def __init__(self, path, seed, backups=0, **settings):
        self.settings = Settings(database=path, reveal_seconds=REVEAL_SECONDS, backups=backups, **settings)
        self.dice = LoadedDice(seed)
        self._storage = AsyncExitStack()

    async def new_bot(self, **options):
        self.database = await self._storage.enter_async_context(open_database(self.settings.database))
        self.bot = PstroBot(self.settings, self.database, rng=self.dice, **options)
        return self.bot

    async def use_art(self, art):
        """Start again with PSTRO_ART on or off, unless it is so already."""
        if art != self.settings.art:
            self.settings = replace(self.settings, art=art)
            await self.restart()

    async def reveal(self):
        await self.wait(REVEAL_SECONDS)

    @property
    def state(self):
        """The game's state, secrets included, for setting a scene and checking that nothing changed."""
        return self.bot.app.tables.in_channel(self.room.id).state

    def slot_of(self, colour, skip=0):
        game = self.state.game
        return [s for s, t in enumerate(game.pool) if t is Token(colour) and game.faces[s] is Face.DOWN][skip]

    @property
    def mover(self):
        return next(member for member in self.members if member.id == self.table.to_move)

    @property
    def waiter(self):
        return next(member for member in self.members if member.id != self.table.to_move)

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
        await self.get_ready(players)

    async def get_ready(self, players):
        for member in self.members[:players]:
            assert await self.ready(member) is None

    async def ready(self, member):
        """Press Ready on the card in their DM, or else on the one that Show my card gives."""
        game = self.table.the("card").button("card").removesuffix("card")
        cards = [
            dm for dm in self.dms(member) if dm.buttons("ready") and game in dm.buttons()[0]["custom_id"]
        ]
        card = cards[-1] if cards else await self.press(member, "card")
        return await self.send_click(member, card, f"{game}ready")

    async def more(self, member, verb, last=None):
        """Press a button behind the lobby's More."""
        return await self.press(member, verb, last, on=await self.press(member, "more"))

    def next_pause(self):
        """Give the seconds to the table's next step. A longer wait would miss a flip."""
        share = (
            1
            if self.state.game.step is Step.REVEAL
            else SHOWING_A_MATCH
            if self.state.game.matches
            else BEFORE_A_PICK
        )
        return self.settings.reveal_seconds * share

    async def until_it_counts(self):
        """Play until everyone has had a turn (H15)."""
        roll, self.dice.roll = self.dice.roll, "blue grey"
        await self.play(until=lambda _: self.state.counts)
        self.dice.roll = roll

    async def leave(self, member):
        """Leave the game, and confirm that if asked to."""
        answer = await self.slash(member, "leave")
        return await self.press(member, "quit", on=answer) if answer.buttons("quit") else answer

    async def play(self, until=lambda table: table.having("rematch"), seed=0):
        player = Player(seed)
        for _ in range(3000):
            if until(table := self.table):
                return
            if click := player.next_click(table):
                member = next(member for member in self.members if member.id == click[0])
                assert await self.send_click(member, *click[1:]) is None
            else:
                await self.wait(self.next_pause())
        raise AssertionError("the game does not end")
