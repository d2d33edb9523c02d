"""Photographs real games in the demo's simulator.

With no arguments it writes the README's pictures. With a folder it writes every screen there, at a
phone's and a desktop's width, to be looked at after a change.
"""

import argparse
import asyncio
from io import BytesIO
from pathlib import Path

from PIL import Image
from simcord import actors

from bot.demo.stage import open_stage
from harness.browser import DESKTOP, PHONE, open_page
from harness.club import seen
from harness.reading import Channel, LoadedDice, Player

STEPS = {"place": "find", "declare": "exchange", "pass": "second-pick", "keep": "multi"}


class Shoot:
    def __init__(self, stage, page):
        self.stage, self.page, self.taken = stage, page, {}
        self.members = {stage.visitor.id: stage.visitor}

    @property
    def table(self):
        return Channel([seen(message) for message in self.stage.messages() if not message.is_ephemeral])

    async def take(self, name):
        if name not in self.taken:
            async with self.stage.turn:
                await self.stage.preview.refresh()
            await asyncio.sleep(1.2)  # the page asks for changes twice a second
            self.taken[name] = Image.open(BytesIO(await self.page.screenshot()))

    async def click(self, user_id, message, custom_id):
        stored = self.stage.env.backend.get_message(message.channel_id, message.id)
        async with self.stage.turn:
            await actors._component_interaction(
                self.members[user_id], stored, {"custom_id": custom_id, "component_type": 2}
            )

    async def press(self, user_id, verb):
        await self.click(user_id, self.table.the(verb), self.table.the(verb).button(verb))

    async def take_private(self, name):
        await self.take(name)
        for message in self.stage.messages():
            if message.is_ephemeral:
                self.stage.env.backend.delete_message(message.channel_id, message.id)

    async def command(self, name, **options):
        async with self.stage.turn:
            await self.stage.visitor.slash(self.stage.channel, f"pstro {name}", **options)

    async def game(self, friends, **options):
        stage, visitor = self.stage, self.stage.visitor.id
        await self.command("start", **options)
        for name in friends:
            member = stage.guild.add_member(stage.env.create_user(name))
            self.members[member.id] = member
            await self.press(member.id, "join")
        await self.take("lobby")
        await self.press(visitor, "begin")
        await self.press(visitor, "card")
        await self.take("card")
        for user_id in self.members:
            await self.press(user_id, "ready")
        await self.take("first-turn")
        player, clicks = Player(3, memory=0.7), 0
        while not (table := self.table).having("rematch"):
            click = player.next_click(table)
            if clicks > 14 * len(self.members):
                steps = [name for verb, name in STEPS.items() if table.having(verb)]
                computer = table.panel.text.startswith("🤖")
                await self.take(
                    steps[-1] if steps else "computer" if computer else "pick" if click else "miss"
                )
            clicks += 1
            await (self.click(*click) if click else stage.advance(3.01))
        await self.take("result")

    async def afterwards(self):
        visitor = self.stage.visitor.id
        await self.press(visitor, "review")
        await self.take_private("review")
        for name in ("stats", "leaderboard", "forget", "rules"):
            await self.command(name)
            await self.take_private(name)
        for page in (1, 2, 3):
            await self.click(visitor, self.table.messages[-1], f"pstro:0:rules:{page}")
            await self.take_private(f"rules-{page + 1}")


async def photograph(language, size, friends, everything=False, scale=1, **options):
    async with open_stage(language, LoadedDice(7)) as stage, open_page(stage.url, size, scale) as page:
        stage.env.backend.get_user(stage.visitor.id).name = "Ola"
        shoot = Shoot(stage, page)
        await shoot.game(friends, **options)
        if everything:
            await shoot.afterwards()
        return shoot.taken


def side_by_side(pictures):
    width, height = pictures[0].size
    gap = width // 25
    sheet = Image.new("RGB", (len(pictures) * (width + gap) - gap, height), "#1e1f22")
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index * (width + gap), 0))
    return sheet


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder
    if folder is None:
        taken = asyncio.run(photograph("en", PHONE, ["Kuba"], scale=1.5))
        sheet = side_by_side([taken[name] for name in ("card", "find", "result")])
        sheet.save("docs/pictures/game.png", optimize=True)
        return
    folder.mkdir(parents=True, exist_ok=True)
    for name, language, size, friends, options in (
        ("phone-en", "en", PHONE, ["Bartek", "Celina", "Darek"], {"everything": True}),
        ("phone-pl", "pl", PHONE, ["Bartek"], {"everything": True, "computers": 1, "variant": "easy"}),
        ("desktop", "en", DESKTOP, ["Bartek", "Celina", "Darek"], {"coordinates": True}),
    ):
        pictures = list(asyncio.run(photograph(language, size, friends, **options)).values())
        across = 2000 // size[0] if size is PHONE else 2
        for start in range(0, len(pictures), across):
            side_by_side(pictures[start : start + across]).save(folder / f"{name}-{start // across + 1}.png")


if __name__ == "__main__":
    main()
