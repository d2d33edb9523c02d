"""The chart in /pstro stats."""

from collections.abc import Callable, Sequence

from PIL import Image, ImageDraw

from bot.game.pieces import Token
from bot.pictures.canvas import BACK, Canvas
from bot.pictures.shapes import PAINT, shape

CARD_MARK, POOL_MARK = Token.BLUE, Token.ORANGE

_WIDTH, _HEIGHT = 560, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 92, 532, 26, 194


def draw_trend(
    card: Sequence[float | None], pool: Sequence[float | None], percent: Callable[[float], str]
) -> bytes:
    """Chart the share of the card and of the pool remembered in each game, oldest first. None has no mark."""
    canvas = Canvas(_WIDTH, _HEIGHT)
    for share in (0, 0.5, 1):
        canvas.pen.line((_LEFT - 14, _y(share), _RIGHT + 14, _y(share)), BACK)
        canvas.text(40, _y(share), " ".join(percent(share).split()), 22)  # the font has no other space
    # The smaller mark comes last, so that both show where they meet.
    for shares, mark, size in ((card, CARD_MARK, 26), (pool, POOL_MARK, 18)):
        points = [
            (_x(game, len(shares)), _y(share)) for game, share in enumerate(shares) if share is not None
        ]
        line = Image.new("L", (_WIDTH * 2, _HEIGHT * 2))
        ImageDraw.Draw(line).line([(2 * x, 2 * y) for x, y in points], 255, width=6)
        canvas.image.paste(PAINT[mark], mask=line.reduce(2))
        for x, y in points:
            canvas.put(shape(mark, size), x - size // 2, y - size // 2)
    return canvas.png()


def _x(game: int, games: int) -> int:
    return _LEFT + round((_RIGHT - _LEFT) * (game / (games - 1) if games > 1 else 0.5))


def _y(share: float) -> int:
    return round(_BOTTOM - share * (_BOTTOM - _TOP))
