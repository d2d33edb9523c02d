"""The picture of Replay and of the review: the pool with every token showing, beside one card and board.

It is at most a little taller than wide, so that a phone shows it at full width with room for the text.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import isqrt
from string import ascii_uppercase

from bot.game.pieces import Dice, Luck, Token
from bot.game.state import Face, Game
from bot.pictures.badges import badge
from bot.pictures.canvas import BACK, DARK_FELT, GOLD, INK, PAPER, Canvas

_WIDTH, _MARGIN = 760, 12
_LABELS, _GAP, _PART_GAP = 46, 8, 10
_WIDEST_SLOT, _TALLEST_POOL = 84, 792
_BADGE, _DIE, _KEPT = 80, 64, 60
_COVER = "#35525e"


@dataclass(frozen=True, slots=True)
class Marks:
    """What a picture points out."""

    dice: Dice | None = None
    slots: Collection[int] = ()  # in gold frames
    fields: Collection[int] = ()  # in gold frames
    walked_past: Collection[int] = ()  # slots under a magnifying glass


def draw_step(game: Game, seat: int, marks: Marks, parts: Sequence[range], columns: int) -> bytes:
    """Draw a step of Replay. Face-down tokens are dark, and those that were taken are left out."""
    paints = {Face.UP: PAPER, Face.DOWN: _COVER}
    return draw_pool_and_seat(game, seat, marks, paints, parts, columns)


def draw_pool_and_seat(
    game: Game, seat: int, marks: Marks, paints: Mapping[Face, str], parts: Sequence[range], columns: int
) -> bytes:
    """Draw the pool beside a seat. A token lies on the paint for its face, and is left out if there is none.

    `parts` are the slots of each pool message. The picture's size depends on the pool's size alone.
    """
    rows = -(-len(game.pool) // columns)
    pitch = min(_WIDEST_SLOT, _TALLEST_POOL // rows)
    pool_width = _LABELS + columns * pitch + _GAP
    pool_height = _LABELS + rows * pitch + (len(parts) - 1) * _PART_GAP + _GAP
    side = _WIDTH - pool_width - 3 * _MARGIN
    seat_height = _BADGE + 2 * side + _KEPT + 3 * _MARGIN
    height = max(pool_height, seat_height)
    canvas = Canvas(_WIDTH, height + 2 * _MARGIN)
    canvas.box(_MARGIN, _MARGIN, pool_width, height, DARK_FELT, 18)

    left, top, size = _MARGIN + _LABELS, _MARGIN + _LABELS + (height - pool_height) // 2, pitch - _GAP
    for column in range(columns):
        canvas.text(left + column * pitch + size / 2, top - 24, str(column + 1), 34)
    for number, part in enumerate(parts):
        for slot in part:
            row, column = divmod(slot, columns)
            x, y = left + column * pitch, top + row * pitch + number * _PART_GAP
            if column == 0:
                canvas.text(left - 24, y + size / 2, ascii_uppercase[row], 34)
            _put_slot(canvas, x, y, size, game.pool[slot], paints.get(game.faces[slot]))
            if slot in marks.slots:
                _put_frame(canvas, x, y, size)
            if slot in marks.walked_past:
                _put_magnifying_glass(canvas, x, y, size)
    _put_seat(
        canvas, pool_width + 2 * _MARGIN, _MARGIN + (height - seat_height) // 2, side, game, seat, marks
    )
    return canvas.png()


def _put_slot(canvas: Canvas, x: int, y: int, size: int, token: Token, paint: str | None) -> None:
    if paint:
        canvas.tile(x, y, size, token, paint)
    else:
        canvas.box(x + size // 2 - 5, y + size // 2 - 5, 10, 10, _COVER, 5)


def _put_frame(canvas: Canvas, x: int, y: int, size: int) -> None:
    """Frame a tile in gold. A dark inner line keeps the gold apart from a white tile."""
    for reach, paint in ((4, INK), (7, GOLD)):
        corners = (x - reach, y - reach, x + size + reach - 1, y + size + reach - 1)
        canvas.pen.rounded_rectangle(corners, size // 6 + reach, outline=paint, width=8)


def _put_magnifying_glass(canvas: Canvas, x: int, y: int, size: int) -> None:
    """Ring a tile with a lens. Its handle points up and to the left, where no later tile covers it."""
    canvas.pen.line((x + 7, y + 7, x - 11, y - 11), PAPER, width=13)
    canvas.pen.ellipse((x - 7, y - 7, x + size + 6, y + size + 6), outline=PAPER, width=7)


def _put_seat(canvas: Canvas, x: int, y: int, size: int, game: Game, number: int, marks: Marks) -> None:
    """Draw a column of this width: the seat's animal and dice, its card, its board and its kept Multis."""
    seat = game.seats[number]
    if marks.dice:
        canvas.put(badge(number, _BADGE), x, y)
        _put_dice(canvas, x + size - 2 * _DIE - 22, y + 12, marks.dice)
    else:
        canvas.put(badge(number, _BADGE), x + (size - _BADGE) // 2, y)
    card_top = y + _BADGE + _MARGIN
    board_top = card_top + size + _MARGIN
    canvas.card(x, card_top, size, seat.card)
    canvas.board(x, board_top, size, seat.board, judged_by=seat.card)
    across = isqrt(len(seat.board))
    pitch = (size - _GAP) // across
    for field in marks.fields:
        row, column = divmod(field, across)
        _put_frame(canvas, x + _GAP + column * pitch, board_top + _GAP + row * pitch, pitch - _GAP)
    for index in range(seat.kept):
        shift = index * min(_KEPT + _GAP, (size - _KEPT) // max(seat.kept - 1, 1))  # many overlap, to fit
        canvas.tile(x + shift, board_top + size + _MARGIN, _KEPT, Token.MULTI)
    if seat.left:
        canvas.fade(x, card_top, size, 2 * size + 2 * _MARGIN + _KEPT)


def _put_dice(canvas: Canvas, x: int, y: int, dice: Dice) -> None:
    """Draw the dice that are not blank. The PSTRO! face shows two hidden tokens, for its two flips."""
    luck = x + _DIE + 15
    canvas.die(x, y, _DIE, 7, dice.colour)
    if dice.luck is not Luck.GREY:
        canvas.die(luck, y, _DIE, 7, Token.MULTI if dice.luck is Luck.MULTI else None)
    if dice.luck is Luck.PSTRO:
        for shift in (5, 31):
            canvas.tile(luck + shift, y + shift, 28, None, BACK)
