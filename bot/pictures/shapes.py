"""The tokens' shapes, for pictures and emojis alike. Each colour has the shape of its plain emoji."""

from collections.abc import Callable
from functools import lru_cache
from math import cos, pi, sin

from PIL import Image, ImageDraw

from bot.game.pieces import COLOURS, Token

# Shapes are drawn large, on a square from -1 to 1, and scaled down: Pillow does not anti-alias.
_LARGE = 512

PAINT = {
    Token.RED: "#e23b4e",
    Token.ORANGE: "#f5821f",
    Token.YELLOW: "#ffcb1f",
    Token.GREEN: "#3fa94d",
    Token.BLUE: "#2f8fe8",
    Token.PURPLE: "#9559d1",
}
_EDGE = {
    Token.RED: "#a81f30",
    Token.ORANGE: "#b85a08",
    Token.YELLOW: "#a87400",
    Token.GREEN: "#24752f",
    Token.BLUE: "#1a62ab",
    Token.PURPLE: "#65339c",
}
_OUTLINE_PAINT = PAINT | {Token.YELLOW: "#d9a400"}  # a yellow line is too faint on a light field
_PALE = "#fffaf0"

Point = tuple[float, float]


def _heart(scale: float = 1, turn: float = 0, lift: float = 0) -> list[Point]:
    points = []
    for step in range(120):
        a = 2 * pi * step / 120
        x = sin(a) ** 3 * 0.9 * scale
        y = -(13 * cos(a) - 5 * cos(2 * a) - 2 * cos(3 * a) - cos(4 * a) + 2.5) / 17 * scale - lift
        points.append((x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn)))
    return points


def _around(corners: int, radius: Callable[[int], float], drop: float = 0) -> list[Point]:
    angles = (2 * pi * corner / corners for corner in range(corners))
    return [(radius(i) * sin(a), drop - radius(i) * cos(a)) for i, a in enumerate(angles)]


_OUTLINES: dict[Token, list[list[Point]]] = {
    Token.RED: [_heart()],
    Token.ORANGE: [_around(4, lambda _: 0.92)],
    Token.YELLOW: [_around(10, lambda corner: 0.47 if corner % 2 else 0.95, drop=0.08)],
    Token.GREEN: [_heart(0.52, pi / 4 + leaf * pi / 2, lift=0.45) for leaf in range(4)],
    Token.BLUE: [_around(120, lambda _: 0.82)],
    Token.PURPLE: [[(-0.72, -0.72), (0.72, -0.72), (0.72, 0.72), (-0.72, 0.72)]],
}


@lru_cache(maxsize=64)
def shape(token: Token, size: int) -> Image.Image:
    image = Image.new("RGBA", (_LARGE, _LARGE))
    pen = ImageDraw.Draw(image)
    if token is Token.MULTI:
        for band, colour in enumerate(COLOURS):
            radius = 0.96 - band * 0.125
            box = _scaled([(-radius, 0.34 - radius), (radius, 0.34 + radius)])
            pen.arc(box, 180, 360, PAINT[colour], width=34)
            for side in (-1, 1):  # straight legs make the rainbow as tall as the other shapes
                legs = sorted([side * radius, side * (radius - 0.13)])
                pen.rectangle(_scaled([(legs[0], 0.34), (legs[1], 0.62)]), PAINT[colour])
    else:
        for outline in _OUTLINES[token]:
            points = _scaled(outline)
            pen.polygon(points, PAINT[token])
            pen.line([*points, *points[:2]], _EDGE[token], width=16, joint="curve")
    return image.resize((size, size), Image.Resampling.LANCZOS)


def hollow(colour: Token, size: int) -> Image.Image:
    """Draw a colour's shape as a thick outline with a pale inside."""
    image = Image.new("RGBA", (_LARGE, _LARGE))
    pen = ImageDraw.Draw(image)
    outlines = [_scaled([(x * 0.83, y * 0.83) for x, y in outline]) for outline in _OUTLINES[colour]]
    # Half of each line is painted over, and with it the lines between a clover's leaves.
    for points in outlines:
        pen.line([*points, *points[:2]], _OUTLINE_PAINT[colour], width=100, joint="curve")
    for points in outlines:
        pen.polygon(points, _PALE)
    return image.resize((size, size), Image.Resampling.LANCZOS)


@lru_cache(maxsize=8)
def verdict(right: bool, size: int) -> Image.Image:
    """Draw a tick or a cross, told apart by shape as well as by colour."""
    image = Image.new("RGBA", (_LARGE, _LARGE))
    pen = ImageDraw.Draw(image)
    pen.ellipse(_scaled([(-0.98, -0.98), (0.98, 0.98)]), "#1d8a43" if right else "#d21f34", "white", width=36)
    tick = [[(-0.45, 0.02), (-0.12, 0.36), (0.46, -0.32)]]
    cross = [[(-0.38, -0.38), (0.38, 0.38)], [(-0.38, 0.38), (0.38, -0.38)]]
    for stroke in tick if right else cross:
        pen.line(_scaled(stroke), "white", width=64, joint="curve")
    return image.resize((size, size), Image.Resampling.LANCZOS)


def _scaled(points: list[Point]) -> list[Point]:
    return [((x + 1) * _LARGE / 2, (y + 1) * _LARGE / 2) for x, y in points]
