"""The pictures of a game: a card, the result, and the pool turned face up."""

from collections.abc import Collection
from functools import cache

from PIL import Image

from bot.game.pieces import COLOURS, Card, Token
from bot.game.scoring import standings
from bot.game.state import Face, Game, Seat
from bot.pictures.badges import badge, put_medal
from bot.pictures.canvas import BACK, CHALK, DARK_FELT, PAPER, PAPER_FIELD, Canvas, as_png, grid
from bot.pictures.replay import Marks, draw_pool_and_seat
from bot.pictures.shapes import PAINT

_CARD_AT = (30, 110, 480)  # x, y and size


def draw_card(card: Card) -> bytes:
    """Put a card together from ready-made fields, which is five times as fast as drawing it."""
    background, fields = _card_pieces(len(card))
    image = background.copy()
    for corner, colour in zip(grid(*_CARD_AT, len(card))[0], card, strict=True):
        image.paste(fields[colour], corner)
    return as_png(image)


@cache
def _card_pieces(size: int) -> tuple[Image.Image, dict[Token, Image.Image]]:
    """Draw a card of this many fields with a spare field of each colour below it, and cut them apart."""
    width, height, field = 540, 620, grid(*_CARD_AT, size)[1]
    canvas = Canvas(max(width, field * len(COLOURS)), height + field)
    for index, (letter, colour) in enumerate(zip("PSTRO!", COLOURS, strict=True)):
        left, top = 69 + index * 68, 22 + 8 * (index % 2)
        canvas.box(left, top, 62, 62, PAINT[colour], 14)
        canvas.text(left + 31, top + 31, letter, 46, PAPER)
        canvas.pen.rectangle((index * field, height, (index + 1) * field, height + field), PAPER)
        canvas.tile(index * field, height, field, colour, PAPER_FIELD)
    canvas.card(*_CARD_AT, (COLOURS[0],) * size)
    sheet = canvas.reduced()  # as one picture, so that the pieces share their 256 colours
    boxes = {colour: (n * field, height, (n + 1) * field, height + field) for n, colour in enumerate(COLOURS)}
    return sheet.crop((0, 0, width, height)), {colour: sheet.crop(box) for colour, box in boxes.items()}


def draw_result(game: Game) -> bytes:
    """Draw a row for each player, best first: badge, place, card, board and score."""
    return as_png(_result(game).image.quantize(palette=_result_palette(), dither=Image.Dither.NONE))


@cache
def _result_palette() -> Image.Image:
    """Choose 256 colours once for all results, since choosing them is slower than drawing one."""
    card = COLOURS + COLOURS[:3]
    # The sample has every token, wrong and empty fields, each medal, and a player who has left.
    seats = [Seat(card, (*card[: 7 - n], Token.MULTI, card[4], *[None] * n), left=n == 3) for n in range(4)]
    return _result(Game((), (), tuple(seats), 0, 0)).reduced().crop((0, 0, 1, 1))  # only its palette is used


def _result(game: Game) -> Canvas:
    ranked = standings(game)
    canvas = Canvas(760, 12 + 248 * len(ranked))
    for row, standing in enumerate(ranked):
        seat, top = game.seats[standing.seat], 12 + 248 * row
        canvas.box(12, top, 736, 236, DARK_FELT, 22)
        if len(ranked) == 1:  # a solo game has no places
            canvas.put(badge(standing.seat, 104), 28, top + 66)
        else:
            canvas.put(badge(standing.seat, 104), 28, top + 20)
            put_medal(canvas, 44, top + 140, 72, standing.place, earned=not standing.left)
        canvas.card(148, top + 12, 212, seat.card)
        canvas.board(376, top + 12, 212, seat.board, judged_by=seat.card)
        canvas.text(668, top + 118, f"{standing.score}/{len(seat.card)}", 68, CHALK)
        if standing.left:  # faded, to explain why even a high score comes last
            canvas.fade(140, top + 6, 600, 224, DARK_FELT)
    return canvas


def draw_pool(game: Game, seat: int, ringed: Collection[int], parts: list[range], columns: int) -> bytes:
    """Draw every token in its slot, on grey if it was taken, beside the seat's card and board."""
    paints = {Face.UP: PAPER, Face.DOWN: PAPER, Face.GONE: BACK}
    return draw_pool_and_seat(game, seat, Marks(slots=ringed), paints, parts, columns)
