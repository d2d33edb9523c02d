"""Photographs real games in the demo's simulator.

It writes every screen to a folder, at a phone's and a desktop's width, to be looked at after a change.
"""

import argparse
import asyncio
from pathlib import Path

from PIL import Image

from harness.browser import DESKTOP, PHONE
from harness.reading import LoadedDice, Player
from harness.simcord_scene import seen
from harness.studio import open_studio

STEPS = {"place": "find", "declare": "exchange", "pass": "second-pick", "keep": "multi"}


class Shoot:
    def __init__(self, studio):
        self.studio, self.taken = studio, {}

    async def take(self, name):
        if name not in self.taken:
            self.taken[name] = await self.studio.screenshot()

    async def take_private(self, name):
        await self.take(name)
        self.studio.dismiss_private()

    async def game(self, friends, **options):
        studio = self.studio
        await studio.command("start", **options)
        for name in friends:
            await studio.press("join", by=studio.add_friend(name))
        await self.take("lobby")
        await studio.press("begin")
        await studio.press("card")
        await self.take("card")
        for member in studio.members.values():
            await studio.ready(member)
        await self.take("first-turn")
        player, clicks = Player(3, memory=0.7), 0
        while not (table := studio.table).having("rematch"):
            click = player.next_click(table)
            if clicks > 14 * len(studio.members):
                await self.take(name_of_step(table, click))
            clicks += 1
            await (studio.click(*click) if click else studio.advance_to_next_timer())
        await self.take("result")

    async def afterwards(self):
        studio = self.studio
        await studio.press("review")
        await self.take_private("review")
        for name in ("stats", "leaderboard", "forget"):
            await studio.command(name)
            await self.take_private(name)
        await studio.command("rules")
        await self.take("rules")
        for page in (1, 2, 3):
            await studio.click(
                studio.visitor.id, seen(studio.simulation.messages()[-1]), f"pstro:0:rules:{page}"
            )
            await self.take(f"rules-{page + 1}")


def name_of_step(table, click):
    steps = [
        name for verb, name in STEPS.items() if any(m.buttons(verb, enabled=True) for m in table.messages)
    ]
    if steps:
        return steps[-1]
    if table.computers_turn:
        return "computer"
    return "pick" if click else "miss"


async def photograph(language, size, friends, everything=False, theme="dark", **options):
    async with open_studio(language, LoadedDice(7), size=size, theme=theme) as studio:
        shoot = Shoot(studio)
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
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, language, size, friends, options in (
        ("phone-en", "en", PHONE, ["Bartek", "Celina", "Darek"], {"everything": True}),
        ("phone-pl", "pl", PHONE, ["Bartek"], {"everything": True, "computers": 1, "variant": "easy"}),
        ("phone-light", "en", PHONE, ["Bartek"], {"theme": "light", "coordinates": True}),
        ("desktop", "en", DESKTOP, ["Bartek", "Celina", "Darek"], {"coordinates": True}),
    ):
        pictures = list(asyncio.run(photograph(language, size, friends, **options)).values())
        across = 2000 // size[0] if size is PHONE else 2
        for start in range(0, len(pictures), across):
            side_by_side(pictures[start : start + across]).save(folder / f"{name}-{start // across + 1}.png")


if __name__ == "__main__":
    main()
