"""One person with the bot in their DM, on the loopback Discord."""

import re
from dataclasses import replace

from bot.game import moves
from bot.game.pieces import COLOURS, Token
from bot.table import play
from bot.table.lesson import CARD
from harness.loopback_scene import public
from harness.reading import EMOJI, Player

DAY = 24 * 3600


class Solo:
    def __init__(self, scene, person):
        self.scene, self.person, self.id = scene, person, person.id
        self.dm = scene.world.dm(person.id)

    @property
    def table(self):
        return public(self.dm)

    @property
    def state(self):
        table = self.scene.bot.app.tables.in_channel(self.dm.id)
        return table and table.state

    @property
    def last(self):
        return self.table.messages[-1]

    async def slash(self, command, room=None, **options):
        """Give a command in the DM, or in this room."""
        scene = self.scene
        return await scene.outcome(
            await scene.discord.slash(self.person, room or self.dm, command, **options)
        )

    async def press(self, verb, last=None, on=None):
        message = on or self.table.having(verb)[-1]
        return await self.scene.send_click(self.person, message, message.button(verb, last))

    async def begin(self, command, room=None, **options):
        await self.slash(command, room, **options)
        if not self.state.game:
            await self.press("daily")
        assert await self.press("ready") is None

    async def confirm(self, command, verb):
        question = await self.slash(command)
        asked = question.text
        await self.press(verb, on=question)
        return asked, question.text

    async def play(self, choose=None, until=lambda: False):
        """Play to the end, or `until` that holds. Returns the last message."""
        choose = choose or Player(0).next_click
        for _ in range(2000):
            if not self.state or until():
                return self.last
            if click := choose(self.table):
                assert await self.scene.send_click(self.person, *click[1:]) is None
            else:
                await self.scene.wait(self.scene.clock.next_alarm() - self.scene.time or 0.01)
        raise AssertionError("the game does not end")

    async def play_daily(self, room=None, seed=0):
        await self.begin("daily", room)
        return await self.play(Player(seed).next_click)

    async def finish(self, right, turns, multis=0):
        """End the game under way with this score, as if it had been played so. Returns the result."""
        async with self.scene.bot.app.tables.in_channel(self.dm.id).change() as draft:
            (seat,) = draft.game.seats
            wrong = [next(each for each in COLOURS if each is not colour) for colour in seat.card]
            board = (*[Token.MULTI] * multis, *seat.card[multis:right], *wrong[right:])
            game = replace(draft.game, seats=(replace(seat, board=board),), turn=turns)
            draft.state = replace(draft.state, game=game)
            play.make_move(draft, moves.CutShort())
        await self.scene.settle()
        return self.last

    async def score(self, right, turns, multis=0, room=None):
        """Take today's try from this room, or from the scene's, and end it with this score."""
        await self.begin("daily", room or self.scene.room)
        return await self.finish(right, turns, multis)


class Pupil:
    """Does what the lesson's English hints say, with the buttons that are lit."""

    def __init__(self):
        self.hints, self._seen = [], {}

    def next_click(self, table):
        hint, panel = table.having("flip")[-1].text, table.panel
        self.hints += [hint] * (hint not in self.hints[-1:])
        self._seen |= {slot: face for slot, face in enumerate(table.pool) if face != "❓"}
        advice = hint.partition("\n")[2]
        token = re.search("|".join(EMOJI.values()), advice)
        colour = token and next(colour for colour, face in EMOJI.items() if face == token[0])
        if "covered again" in advice:
            return None
        if "just seen" in advice:
            return table.to_move, *table.flip(next(s for s, face in self._seen.items() if face == token[0]))
        if "hidden token" in advice:
            assert not panel.lit
            return table.to_move, *table.flip(next(s for s in range(26) if s not in self._seen))
        ending = (
            f":{CARD.index(colour)}" if "Where was" in advice else f":{colour}" if "Pick a" in advice else ""
        )
        return table.to_move, panel, next(each for each in panel.lit if each.endswith(ending))
