"""The bot's own emojis. They show at about 20 px, so each is one bold mark on a tile."""

from functools import cache

from PIL import Image, ImageDraw

from bot.game.pieces import Token
from bot.pictures.badges import badge
from bot.pictures.canvas import PAPER, WOOD, WOOD_FIELD, font
from bot.pictures.shapes import hollow, shape

SIZE = 128  # as Discord stores them

_SCALE = 4  # tiles are drawn large and scaled down: Pillow does not anti-alias
_FACE_RIM, _BACK, _BACK_RIM, _GAP = "#7f8f99", "#0f7887", "#5cc8d4", "#8a949b"
_LETTERS, _BOLD = 80, 2


def face(token: Token) -> Image.Image:
    return _centred(shape(token, 116), _tile(PAPER, _FACE_RIM, 4))


def back(name: str) -> Image.Image:
    """Draw the back of a token, with the name of its slot."""
    image, middle = _tile(_BACK, _BACK_RIM, 5).copy(), SIZE // 2
    pen = ImageDraw.Draw(image)
    if name.startswith("I"):  # with no serifs, I1 would read as 11
        for box in ((22, 35, 56, 44), (34, 35, 44, 94), (22, 85, 56, 94)):
            pen.rectangle(box, PAPER)
        name, middle = name[1:], 86
    pen.text((middle, SIZE // 2 + 1), name, PAPER, font(_LETTERS), "mm", stroke_width=_BOLD)
    return image


def empty_field() -> Image.Image:
    return _tile(WOOD_FIELD, WOOD, 8)


def own_field(seat: int) -> Image.Image:
    """Draw an empty field with its owner's animal, too faint to pass for a token."""
    animal = badge(seat, 92).copy()
    animal.putalpha(animal.getchannel("A").point(lambda alpha: alpha * 45 // 100))
    return _centred(animal, empty_field())


def wanted(colour: Token) -> Image.Image:
    """Draw an empty field with the outline of its colour. A faint face was lost in greyscale."""
    return _centred(hollow(colour, 104), empty_field())


def gap() -> Image.Image:
    """Draw the dot that marks a slot whose token has been taken."""
    return _centred(_tile(_GAP, _GAP, 0).reduce(4), Image.new("RGBA", (SIZE, SIZE)))


@cache
def _tile(paint: str, rim: str, rim_width: int) -> Image.Image:
    side = SIZE * _SCALE
    large = Image.new("RGBA", (side, side))
    ImageDraw.Draw(large).rounded_rectangle(
        (0, 0, side - 1, side - 1), side // 5, paint, rim, rim_width * _SCALE
    )
    return large.reduce(_SCALE)


def _centred(mark: Image.Image, tile: Image.Image) -> Image.Image:
    image, corner = tile.copy(), (SIZE - mark.width) // 2
    image.alpha_composite(mark, (corner, corner))
    return image
