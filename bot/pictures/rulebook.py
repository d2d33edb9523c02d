"""The pictures in /pstro rules."""

from functools import cache

from PIL import Image

from bot.game.pieces import Token
from bot.pictures import emojis
from bot.pictures.canvas import GOLD, Canvas
from bot.pictures.shapes import verdict
from bot.table.lesson import CARD


@cache
def draw_goal() -> bytes:
    canvas = Canvas(640, 280)
    canvas.card(30, 30, 220, CARD)
    canvas.arrow(320, 140)
    canvas.board(390, 30, 220, (Token.RED, None, None, Token.GREEN))
    return canvas.png()


@cache
def draw_turn() -> bytes:
    canvas = Canvas(640, 280)
    for top, row, found in ((30, "A", Token.BLUE), (154, "B", Token.ORANGE)):
        canvas.die(24, top + 16, 84, 20, Token.BLUE)
        canvas.arrow(190, top + 48)
        for column in (0, 2):
            canvas.put(_back(f"{row}{column + 1}", 96), 256 + column * 122, top)
        canvas.tile(378, top, 96, found)
        canvas.put(verdict(found is Token.BLUE, 48), 438, top + 58)
    return canvas.png()


@cache
def draw_choices() -> bytes:
    canvas = Canvas(640, 400)
    for row, token in enumerate((Token.BLUE, Token.PURPLE, Token.MULTI)):
        canvas.text(56, 74 + row * 126, str(row + 1), 56, GOLD)
        canvas.tile(110, 30 + row * 126, 88, token)
        canvas.arrow(270, 74 + row * 126)
    canvas.board(340, 18, 112, (Token.RED, Token.BLUE, None, None))
    canvas.put(_back("C1", 88), 340, 156)
    canvas.tile(438, 156, 88, Token.PURPLE)
    canvas.tile(536, 156, 88, Token.YELLOW)
    canvas.put(verdict(True, 44), 590, 210)
    canvas.board(340, 270, 112, (Token.RED, None, None, None))
    canvas.tile(466, 294, 64, Token.MULTI)
    return canvas.png()


@cache
def draw_scoring() -> bytes:
    canvas = Canvas(640, 280)
    canvas.card(24, 30, 220, CARD)
    canvas.board(264, 30, 220, (Token.RED, Token.BLUE, Token.PURPLE, Token.MULTI), judged_by=CARD)
    canvas.text(562, 140, "3/4", 68)
    return canvas.png()


def _back(name: str, size: int) -> Image.Image:
    return emojis.back(name).resize((size, size), Image.Resampling.LANCZOS)
