"""The picture of one step of a replay: the pool, covered tokens too, beside the dice and the seats."""

from collections.abc import Collection, Sequence
from string import ascii_uppercase

from bot.game.pieces import COLOURS, Dice, Luck, Token
from bot.game.state import Face, Game, Step
from bot.pictures.badges import badge
from bot.pictures.canvas import DARK_FELT, GOLD, PAPER, Canvas
from bot.pictures.shapes import PAINT, shape

_MARGIN = 10
_LABELS, _SLOT, _TILE, _PART_GAP = 42, 62, 54, 10
_DICE_HEIGHT, _DIE = 104, 76
_SEAT_WIDTH, _SEAT_HEIGHT, _GRID = 400, 172, 148
_COVER, _GREY_FACE = "#35525e", "#8d979e"


def draw_step(
    game: Game,
    parts: Sequence[range],
    columns: int,
    lit: Collection[int],
    seat_order: Sequence[int] | None = None,
) -> bytes:
    """Draw a position. `parts` are the slots of each pool message; `seat_order` runs top to bottom."""
    seats = range(len(game.seats)) if seat_order is None else seat_order
    rows = -(-len(game.pool) // columns)
    pool_width = _LABELS + columns * _SLOT + 4
    pool_height = _LABELS + rows * _SLOT + (len(parts) - 1) * _PART_GAP + 4
    height = max(pool_height, _DICE_HEIGHT + len(seats) * (_SEAT_HEIGHT + _MARGIN) - _MARGIN)
    side = pool_width + 2 * _MARGIN
    canvas = Canvas(side + _SEAT_WIDTH + _MARGIN, height + 2 * _MARGIN)
    canvas.box(_MARGIN, _MARGIN, pool_width, height, DARK_FELT, 18)
    _put_pool(canvas, game, parts, columns, lit)
    playing = game.step not in (Step.STUDY, Step.OVER)
    if playing:
        canvas.put(badge(game.active, 76), side + 70, _MARGIN + 10)
    if playing and game.dice:
        _put_dice(canvas, side + 166, _MARGIN + 16, game.dice)
    for row, seat in enumerate(seats):
        top = _MARGIN + _DICE_HEIGHT + row * (_SEAT_HEIGHT + _MARGIN)
        _put_seat(canvas, side, top, game, seat, moving=playing and seat == game.active)
    return canvas.png()


def _put_pool(canvas: Canvas, game: Game, parts: Sequence[range], columns: int, lit: Collection[int]) -> None:
    origin = _MARGIN + _LABELS
    for column in range(columns):
        canvas.text(origin + column * _SLOT + _TILE / 2, origin - 21, str(column + 1), 32)
    for number, part in enumerate(parts):
        for slot in part:
            row, column = divmod(slot, columns)
            x, y = origin + column * _SLOT, origin + row * _SLOT + number * _PART_GAP
            if column == 0:
                canvas.text(origin - 22, y + _TILE / 2, ascii_uppercase[row], 32)
            _put_slot(canvas, x, y, game.pool[slot], game.faces[slot], lit=slot in lit)


def _put_slot(canvas: Canvas, x: int, y: int, token: Token, face: Face, *, lit: bool) -> None:
    size = _TILE
    if lit:
        canvas.box(x - 6, y - 6, size + 12, size + 12, GOLD, 15)
        canvas.box(x + 1, y + 1, size - 2, size - 2, DARK_FELT, 9)
        x, y, size = x + 3, y + 3, size - 6
    if face is Face.UP:
        canvas.tile(x, y, size, token)
    elif face is Face.DOWN:
        canvas.tile(x, y, size, None, _COVER)
        canvas.put(shape(token, 34), x + size // 2 - 17, y + size // 2 - 17)
    else:
        canvas.box(x + size // 2 - 4, y + size // 2 - 4, 8, 8, _COVER, 4)


def _put_dice(canvas: Canvas, x: int, y: int, dice: Dice) -> None:
    luck = x + _DIE + 24
    canvas.die(x, y, _DIE, 10, dice.colour)
    face = Token.MULTI if dice.luck is Luck.MULTI else None
    canvas.die(luck, y, _DIE, 10, face, _GREY_FACE if dice.luck is Luck.GREY else PAPER)
    if dice.luck is Luck.PSTRO:
        for index, (letter, colour) in enumerate(zip("PSTRO!", COLOURS, strict=True)):
            row, column = divmod(index, 3)
            canvas.text(luck + 16 + column * 22, y + 23 + row * 31, letter, 32, PAINT[colour])


def _put_seat(canvas: Canvas, x: int, y: int, game: Game, number: int, *, moving: bool) -> None:
    seat = game.seats[number]
    canvas.box(x, y, _SEAT_WIDTH, _SEAT_HEIGHT, GOLD if moving else DARK_FELT, 18)
    canvas.box(x + 6, y + 6, _SEAT_WIDTH - 12, _SEAT_HEIGHT - 12, DARK_FELT, 13)
    canvas.put(badge(number, 64), x + 13, y + (14 if seat.kept else 54))
    if seat.kept:
        canvas.tile(x + 22, y + 84, 46, Token.MULTI)
        canvas.text(x + 45, y + 147, f"+{seat.kept}", 28)
    canvas.card(x + 84, y + 12, _GRID, seat.card)
    canvas.board(x + 92 + _GRID, y + 12, _GRID, seat.board, judged_by=seat.card)
    if seat.left:
        canvas.fade(x, y, _SEAT_WIDTH, _SEAT_HEIGHT)
