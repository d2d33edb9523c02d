"""The picture at the end of a game night: a podium, and everyone's points by round."""

from collections.abc import Sequence
from random import Random

from babel.numbers import format_decimal
from PIL import Image, ImageDraw

from bot.game.pieces import COLOURS
from bot.night.standings import POINTS_FOR_A_WIN
from bot.pictures.badges import MEDALS, put_medal
from bot.pictures.canvas import BACK, CHALK, DARK_FELT, GOLD, INK, Canvas
from bot.pictures.shapes import shape

# The place, the points, and the points of each round, with None for a round sat out.
NightStanding = tuple[int, float, Sequence[float | None]]

_WIDTH, _MARGIN = 840, 14
_FLOOR, _STEP_WIDTH = 370, 190
_STEP_HEIGHTS = {1: 190, 2: 150, 3: 116}
_HEADING = 50
_MOST_IN_ONE_COLUMN = 8
_LOW, _HIGH = (34, 78, 90), (38, 140, 128)


def draw_night(standings: Sequence[NightStanding], language: str = "en") -> bytes:
    """Draw the standings, which are given best first. A long list runs on in a second column.

    The language decides only the decimal mark.
    """
    columns = 1 if len(standings) <= _MOST_IN_ONE_COLUMN else 2
    rows, row_height = -(-len(standings) // columns), 72 if columns == 1 else 56
    width = (_WIDTH - _MARGIN) // columns - _MARGIN
    height = _HEADING + rows * row_height + 8
    canvas = Canvas(_WIDTH, _FLOOR + height + _MARGIN)
    _put_confetti(canvas)
    _put_podium(canvas, standings)
    rounds = max(len(by_round) for _, _, by_round in standings)
    for column in range(columns):
        left = _MARGIN + column * (width + _MARGIN)
        canvas.box(left, _FLOOR, width, height, DARK_FELT, 18)
        listed = standings[column * rows : (column + 1) * rows]
        _put_list(canvas, left, width, row_height, rounds, listed, language)
    return canvas.png()


def _put_confetti(canvas: Canvas) -> None:
    scatter = Random(4)
    for row in range(4):
        for column in range(10):
            # The middle is left clear for the podium and its cups.
            if min(column, 9 - column) < (4, 2, 1, 1)[row]:
                piece = shape(COLOURS[(column + 2 * row) % len(COLOURS)], scatter.choice((24, 32, 40)))
                piece = piece.rotate(scatter.randint(-30, 30), Image.Resampling.BICUBIC, expand=True)
                canvas.put(
                    piece, 8 + column * 82 + scatter.randrange(30), 6 + row * 84 + scatter.randrange(26)
                )


def _put_podium(canvas: Canvas, standings: Sequence[NightStanding]) -> None:
    """Draw a step for each medal won. Those who share a place share its step, with a cup each."""
    places = [place for place in (2, 1, 3) if any(place == each[0] for each in standings)]
    for index, place in enumerate(places):
        x, height = (_WIDTH - len(places) * _STEP_WIDTH) // 2 + index * _STEP_WIDTH, _STEP_HEIGHTS[place]
        top, middle = _FLOOR - height, x + _STEP_WIDTH // 2
        canvas.box(x + 3, top, _STEP_WIDTH - 6, height, MEDALS[place], 14)
        canvas.pen.rectangle((x + 3, _FLOOR - 14, x + _STEP_WIDTH - 4, _FLOOR - 1), MEDALS[place])
        canvas.text(middle, top + height / 2, str(place), 60 + height // 4, INK)
        cups = sum(place == each[0] for each in standings)
        across = min(cups, 6)
        size = min(height * 3 // 4, (_STEP_WIDTH - 10) // across)
        for cup in range(cups):
            row, column = divmod(cup, across)
            left = middle - min(across, cups - row * across) * size // 2 + column * size
            canvas.image.paste(MEDALS[place], (left, top - (row + 1) * size - 2), _cup(size))


def _put_list(
    canvas: Canvas,
    left: int,
    width: int,
    height: int,
    rounds: int,
    standings: Sequence[NightStanding],
    language: str,
) -> None:
    size, total_width = height - 10, width // 5 + 4
    room = width - size - 20 - total_width
    pitch = min(room // rounds, 3 * height)
    first = left + size + 18 + (room - pitch * rounds) // 2
    total = left + width - total_width // 2 - 4
    for number in range(rounds):
        canvas.text(first + (number + 0.5) * pitch, _FLOOR + 27, f"R{number + 1}", 26)
    canvas.image.paste(GOLD, (total - 17, _FLOOR + 9), _cup(34))
    for row, (place, points, by_round) in enumerate(standings):
        y = _FLOOR + _HEADING + row * height
        put_medal(canvas, left + 10, y, size, place)
        for number, won in enumerate(by_round):
            _put_round(canvas, first + number * pitch + 2, y, pitch - 4, size, won, language)
        canvas.text(total, y + size / 2, _figure(points, language), size * 3 // 4, MEDALS.get(place, CHALK))


def _put_round(
    canvas: Canvas, x: int, y: int, width: int, height: int, points: float | None, language: str
) -> None:
    if points is None:
        canvas.box(x + width // 2 - 10, y + height // 2 - 2, 20, 4, BACK, 2)
        return
    won = points >= POINTS_FOR_A_WIN
    shade = bytes(
        round(low + (high - low) * min(points / POINTS_FOR_A_WIN, 1))
        for low, high in zip(_LOW, _HIGH, strict=True)
    )
    canvas.box(x, y, width, height, GOLD if won else f"#{shade.hex()}", 10)
    figure = _figure(points, language)
    canvas.text(x + width / 2, y + height / 2, figure, height * 5 // 8, INK if won else CHALK)


def _figure(points: float, language: str) -> str:
    """Write points with the language's decimal mark: 4.5 in English and 4,5 in Polish."""
    return format_decimal(points, "0.#", locale=language)


def _cup(size: int) -> Image.Image:
    """Draw a trophy cup as a mask, large and then scaled down to smooth its edges."""
    large = Image.new("L", (400, 400))
    pen = ImageDraw.Draw(large)
    for left in (14, 246):
        pen.ellipse((left, 54, left + 140, 204), outline=255, width=24)
    pen.pieslice((88, -190, 312, 264), 0, 180, 255)
    pen.rounded_rectangle((72, 16, 328, 46), 14, 255)
    pen.polygon([(182, 250), (218, 250), (226, 330), (174, 330)], 255)
    pen.rounded_rectangle((136, 320, 264, 366), 16, 255)
    pen.rounded_rectangle((104, 356, 296, 399), 12, 255)
    return large.resize((size, size), Image.Resampling.LANCZOS)
