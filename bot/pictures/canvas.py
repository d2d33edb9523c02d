"""The canvas of every picture: a felt table to draw cards, boards and tokens on."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from math import isqrt

from PIL import Image, ImageDraw, ImageFont

from bot.game.pieces import Board, Card, Token
from bot.game.scoring import right_fields
from bot.pictures.shapes import shape, verdict

FELT, DARK_FELT = "#17404a", "#10303a"
PAPER, PAPER_FIELD = "#ffffff", "#eef1f5"
WOOD, WOOD_FIELD = "#c08a52", "#fbefd9"
BACK, WRONG_FIELD, DIE_SIDE = "#52707c", "#ffc9cd", "#b9c4cc"
INK, CHALK, GOLD = "#1c2b33", "#f3f6f7", "#ffd24a"


class Canvas:
    def __init__(self, width: int, height: int, paint: str = FELT) -> None:
        self.image = Image.new("RGB", (width, height), paint)
        self.pen = ImageDraw.Draw(self.image)

    def put(self, sprite: Image.Image, x: int, y: int) -> None:
        self.image.paste(sprite, (x, y), sprite)

    def box(self, x: int, y: int, width: int, height: int, paint: str, radius: int) -> None:
        self.pen.rectangle((x + radius - 1, y, x + width - radius, y + height - 1), paint)
        self.pen.rectangle((x, y + radius - 1, x + width - 1, y + height - radius), paint)
        for left in (x, x + width - 2 * radius):
            for top in (y, y + height - 2 * radius):
                self.image.paste(paint, (left, top), _disc(2 * radius))

    def text(self, x: float, y: float, text: str, size: int, paint: str = CHALK) -> None:
        """Write text centred on the point. Only ASCII: Pillow's own font has no other letters."""
        self.pen.text((x, y), text, paint, font(size), "mm", stroke_width=size // 32)

    def tile(self, x: int, y: int, size: int, token: Token | None, paint: str = PAPER) -> None:
        self.box(x, y, size, size, paint, size // 6)
        if token:
            inset = size // 9
            self.put(shape(token, size - 2 * inset), x + inset, y + inset)

    def die(self, x: int, y: int, size: int, depth: int, token: Token | None) -> None:
        for step in range(depth, 0, -1):
            self.tile(x + step, y - step, size, None, DIE_SIDE)
        self.tile(x, y, size, token, PAPER)

    def card(self, x: int, y: int, size: int, card: Card) -> None:
        self._grid(x, y, size, card, PAPER, [PAPER_FIELD] * len(card))

    def board(self, x: int, y: int, size: int, board: Board, judged_by: Card | None = None) -> None:
        right = right_fields(judged_by, board) if judged_by else [True] * len(board)
        paints = [WRONG_FIELD if token and not right[n] else WOOD_FIELD for n, token in enumerate(board)]
        corners, field = self._grid(x, y, size, board, WOOD, paints)
        for (left, top), token, ok in zip(corners, board, right, strict=True):
            if judged_by and token:
                badge = field * (36 if ok else 48) // 100
                self.put(verdict(ok, badge), left + field - badge + 3, top + field - badge + 3)

    def arrow(self, x: int, y: int) -> None:
        large = Image.new("L", (240, 160))
        points = [(0, 56), (130, 56), (130, 0), (240, 80), (130, 160), (130, 104), (0, 104)]
        ImageDraw.Draw(large).polygon(points, 255)
        self.image.paste(CHALK, (x - 30, y - 20), large.reduce(4))

    def fade(self, x: int, y: int, width: int, height: int, into: str = FELT) -> None:
        self.image.paste(into, (x, y), Image.new("L", (width, height), 150))

    def reduced(self) -> Image.Image:
        """Give the picture in 256 colours. It looks the same, encodes faster and is a third of the size."""
        return self.image.quantize(method=Image.Quantize.FASTOCTREE)

    def png(self) -> bytes:
        return as_png(self.reduced())

    def _grid(
        self, x: int, y: int, size: int, tokens: Board, frame: str, paints: Sequence[str]
    ) -> tuple[list[tuple[int, int]], int]:
        corners, field = grid(x, y, size, len(tokens))
        self.box(x, y, size, size, frame, size // 14)
        for corner, token, paint in zip(corners, tokens, paints, strict=True):
            self.image.paste(_field(field, token, paint, frame), corner)
        return corners, field


def grid(x: int, y: int, size: int, fields: int) -> tuple[list[tuple[int, int]], int]:
    """Lay out a card or a board of this size. Give each field's top left corner, and a field's size."""
    side, gap = isqrt(fields), size // 28
    field = (size - gap * (side + 1)) // side
    margin = (size - field * side - gap * (side - 1)) // 2
    offsets = [margin + step * (field + gap) for step in range(side)]
    return [(x + across, y + down) for down in offsets for across in offsets], field


def as_png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


@lru_cache(maxsize=128)
def _field(size: int, token: Token | None, paint: str, frame: str) -> Image.Image:
    canvas = Canvas(size, size, frame)
    canvas.tile(0, 0, size, token, paint)
    return canvas.image


@lru_cache(maxsize=64)
def _disc(size: int) -> Image.Image:
    large = Image.new("L", (size * 4, size * 4))
    ImageDraw.Draw(large).ellipse((0, 0, size * 4 - 1, size * 4 - 1), 255)
    return large.reduce(4)


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
