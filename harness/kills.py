"""A game whose bot is killed with SIGKILL at a chosen moment, and everything that must hold afterwards."""

import asyncio
from contextlib import suppress
from random import Random

from harness.loopback_scene import until
from harness.process import Party
from harness.reading import EMPTY

# The request at which the process dies: its routes, something in its body, and how many may pass first.
MOMENTS = {
    "lobby": ("callback", ":join", 1),
    "envelope": ("send", "Here comes your", 1),
    "card": ("edit", "card.png", 1),
    "private card": ("callback", "card.png", 0),
    "card removal": ("edit", ":field:", 1),
    "table": ("send", "pstro:", 1),
    "response": ("callback", ":flip:", 5),
    "reveal": ("edit|token_edit", ": no match", 0),
    "result": ("send", "result.png", 0),
    "last move": None,  # a few milliseconds after the click that may end the game
    "any click": None,
}


class KilledGame:
    def __init__(self, host, moment, seed):
        self.host, self.moment, self.rng = host, moment, Random(seed)
        self.party = Party(host.discord, seed, self.rng.choice([2, 3]), memory=0.7, variant="easy")
        self.shown, self.kills = [], 0

    async def play(self):
        host, party, rng = self.host, self.party, self.rng
        host.discord.faults.clear()
        if MOMENTS[self.moment]:
            routes, holding, most = MOMENTS[self.moment]
            # Either the write never arrives, or it takes effect and the bot never hears of it.
            when = {"skip": rng.randint(0, most), "after": rng.random() < 0.7}
            host.discord.fail(routes, reset=True, holding=holding, then=host.kill, **when)
        fatal_click, clicks, peeked = rng.randrange(12), 0, False
        while not party.finished:
            hourglass = party.table.having("card")
            if hourglass and not peeked:
                peeked, person = True, next(iter(party.people.values()))
                await self._see_through(
                    await host.discord.click(person, hourglass[0], hourglass[0].button("card"))
                )
            ending = self._may_end()
            acting = asyncio.ensure_future(party.act())
            await host.unless_dead(acting)
            acting.cancel()
            with suppress(asyncio.CancelledError):
                if interaction := await acting:
                    timed = {"any click": clicks == fatal_click, "last move": ending}.get(self.moment)
                    if timed and not self.kills:
                        await asyncio.sleep(rng.random() * 0.004)
                        host.kill()
                        await host.exited
                    clicks += 1
                    await self._see_through(interaction)
            await self._revive()
        await self._check()

    def _may_end(self):
        panels = self.party.table.having("board")
        return bool(panels) and (panels[0].faces("place").count(EMPTY) == 1 or "Last round" in panels[0].text)

    async def _see_through(self, interaction):
        await self.host.unless_dead(interaction.answered)
        words = interaction.custom_id.split(":")
        if interaction.kind == 7 and words[2] in ("flip", "place"):
            self.shown.append((words[2], words[-1]))
        if interaction.private:
            self.party.look_again()
            await asyncio.sleep(0.005)
        await self._revive()

    async def _revive(self):
        if any(fault.hits for fault in self.host.discord.faults):
            self.host.discord.faults.clear()
            await self.host.exited
        if self.host.exited.done():
            assert self.host.exited.result() == -9, self.host.log.read_text()
            self.kills += 1
            await self.host.start()
            self.party.look_again()

    async def _check(self):
        host, party = self.host, self.party
        await self._revive()
        ((game_id,),) = host.read("SELECT id FROM games WHERE channel_id = ?", party.room.id)
        await until(lambda: not host.read("SELECT * FROM ledgers WHERE game_id = ?", game_id))

        logged = host.read("SELECT move FROM moves WHERE game_id = ? ORDER BY number", game_id)
        remaining = iter((move.split()[0], move.split()[-1]) for (move,) in logged)
        assert all(move in remaining for move in self.shown), "a move that was shown is lost"
        pools = 1 if len(party.people) == 2 else 2
        assert len(party.table.messages) == pools + 1, "a message stands twice"
        assert [len(dms) for dms in party.dms()] == [1] * len(party.people), "a DM stands twice"
        everything = [*party.room.messages.values(), *(dms[0] for dms in party.dms())]
        assert not any("card.png" in message.files for message in everything), "a card is left"
        for user_id in party.people:
            assert host.read("SELECT games FROM ratings WHERE user_id = ?", user_id) == [(1,)]
        assert "Traceback" not in host.log.read_text()
        assert not host.discord.world.violations
