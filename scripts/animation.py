"""Writes the README's animation, from a real game in the demo's simulator."""

import asyncio

from PIL import Image

from bot.game.pieces import Token
from harness.reading import LoadedDice, Player
from harness.studio import open_studio

TARGET = "docs/pictures/game.gif"
SIZE = (390, 640)
TURN_STEPS = 16  # the game's last ones


def by_heart(studio, click):
    """Replace a click that places at random with that of someone who has learnt their card."""
    game = studio.simulation.env.bot.app.tables.in_channel(studio.place.id).state.game
    if game.hand is None:
        return click
    seat, panel = game.seats[game.active], studio.table.panel
    empty = [field for field, token in enumerate(seat.board) if token is None]
    fitting = [field for field in empty if game.hand in (seat.card[field], Token.MULTI)]
    if not fitting and panel.buttons("exchange"):
        return click[0], panel, panel.button("exchange")
    return click[0], panel, panel.button("place", (fitting or empty)[0])


async def film():
    frames = []
    async with open_studio("en", LoadedDice(11), size=SIZE) as studio:

        async def hold(seconds):
            frames.append((await studio.screenshot(), seconds))

        kuba = studio.add_friend("Kuba")
        await studio.command("start", variant="easy")
        await studio.press("join", by=kuba)
        await studio.press("begin")
        await studio.press("card")
        await hold(3)
        for member in studio.members.values():
            await studio.ready(member)
        player = Player(3)
        while not studio.table.having("rematch"):
            await hold(1.3)
            click = player.next_click(studio.table)
            await (studio.click(*by_heart(studio, click)) if click else studio.advance_to_next_timer())
        await hold(4)
    return [frames[0], *frames[1:][-TURN_STEPS - 1 :]]


def in_one_palette(pictures):
    """Give all frames one palette. With one each, the background's tint would flicker."""
    width, height = pictures[0].size
    strip = Image.new("RGB", (width, height * len(pictures)))
    for number, picture in enumerate(pictures):
        strip.paste(picture, (0, height * number))
    strip = strip.quantize(method=Image.Quantize.FASTOCTREE)
    return [strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height)]


def main():
    pictures, seconds = zip(*asyncio.run(film()), strict=True)
    first, *rest = in_one_palette([picture.convert("RGB") for picture in pictures])
    first.save(TARGET, save_all=True, append_images=rest, duration=[each * 1000 for each in seconds], loop=0)


if __name__ == "__main__":
    main()
