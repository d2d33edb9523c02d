"""The badges in pictures: an animal for each seat, and a medal for each place."""

from functools import lru_cache

from PIL import Image, ImageDraw

from bot.pictures.canvas import BACK, CHALK, GOLD, INK, Canvas

# The same animals as emoji, for the text beside a picture. An animal cannot be mistaken for a token.
SEAT_MARKS = ("🦊", "🐼", "🐸", "🐷")
MEDALS = {1: GOLD, 2: "#d5dde2", 3: "#dfa272"}

_SCALE = 4  # drawn large and scaled down: Pillow does not anti-alias
_DARK, _WHITE = "#26262b", "#ffffff"


class _Sketch:
    """A symmetrical drawing on a square of 100. Every stroke is mirrored, and x counts from the middle."""

    def __init__(self) -> None:
        self.image = Image.new("RGBA", (100 * _SCALE, 100 * _SCALE))
        self._pen = ImageDraw.Draw(self.image)

    def oval(self, x: float, y: float, across: float, down: float, paint: str) -> None:
        for middle in (50 - x, 50 + x):
            self._pen.ellipse(
                [_SCALE * n for n in (middle - across, y - down, middle + across, y + down)], paint
            )

    def patch(self, paint: str, *corners: tuple[float, float]) -> None:
        for side in (-1, 1):
            self._pen.polygon([(_SCALE * (50 + side * x), _SCALE * y) for x, y in corners], paint)


def _fox(face: _Sketch) -> None:
    fur = "#f0852d"
    face.patch(fur, (42, 4), (42, 48), (8, 26))
    face.patch("#6b3413", (37, 15), (36, 36), (20, 27))
    face.oval(0, 52, 42, 31, fur)
    face.patch(_WHITE, (49, 56), (22, 57), (0, 78), (0, 94), (12, 91), (36, 76))
    face.patch(fur, (0, 50), (23, 56), (11, 67), (5, 84), (0, 84))
    face.oval(18, 52, 4.5, 6, _DARK)
    face.oval(0, 84, 7.5, 6, _DARK)


def _panda(face: _Sketch) -> None:
    face.oval(31, 23, 16, 16, "#8a949b")  # a rim, for black ears on dark felt
    face.oval(31, 23, 14, 14, _DARK)
    face.oval(0, 56, 44, 38, _WHITE)
    face.oval(19, 53, 11, 13, _DARK)
    face.oval(17, 51, 4, 4, _WHITE)
    face.oval(0, 71, 8, 5.5, _DARK)
    face.oval(0, 82, 6, 2, _DARK)


def _frog(face: _Sketch) -> None:
    skin = "#9ccc3d"
    face.oval(0, 60, 47, 32, skin)
    face.oval(0, 66, 31, 15, "#7a2c2c")
    face.oval(0, 58, 37, 14, skin)
    face.oval(24, 29, 18, 18, skin)
    face.oval(24, 29, 12, 12, _WHITE)
    face.oval(23, 30, 6.5, 7, _DARK)
    face.oval(6, 54, 2, 2, _DARK)


def _pig(face: _Sketch) -> None:
    face.patch("#ee8199", (46, 8), (44, 44), (12, 20))
    face.oval(0, 56, 44, 39, "#ffb9c5")
    face.oval(20, 46, 4.5, 6, _DARK)
    face.oval(0, 68, 20, 15, "#ee8199")
    face.oval(7.5, 68, 3.5, 6, "#7d3047")


@lru_cache(maxsize=16)
def badge(seat: int, size: int) -> Image.Image:
    face = _Sketch()
    (_fox, _panda, _frog, _pig)[seat](face)
    return face.image.resize((size, size), Image.Resampling.LANCZOS)


def put_medal(canvas: Canvas, x: int, y: int, size: int, place: int, *, earned: bool = True) -> None:
    metal = MEDALS.get(place) if earned else None
    canvas.box(x, y, size, size, metal or BACK, size // 2)
    canvas.text(x + size / 2, y + size / 2, str(place), size * 5 // 8, INK if metal else CHALK)
