"""A board as rows of buttons, and as rows of emoji."""

from collections.abc import Callable, Collection
from math import isqrt

from bot.game.pieces import Board, Card
from bot.screens import signs, words
from bot.screens.parts import Part, Style, button


def field_rows(
    seat: int,
    board: Board,
    open_card: Card | None,
    custom_id: Callable[[int], str],
    *,
    coordinates: bool,
    lit: Collection[int] = (),
) -> list[list[Part]]:
    """Draw a board as buttons. `custom_id` gives each field's. None is disabled, which would dim it."""
    fields = []
    for field, token in enumerate(board):
        label, emoji = "", words.EMOJI[token] if token else ""
        if not token and open_card:
            label = signs.wanted(open_card[field], words.EMOJI[open_card[field]] + "?")
        elif not token and coordinates:
            label = words.coordinate(field, isqrt(len(board)))
        elif not token:
            emoji = signs.empty_field(seat)
        fields.append(button(custom_id(field), label, emoji, Style.MAIN if field in lit else Style.QUIET))
    return words.rows_of(fields)


def small_rows(seat: int, board: Board, open_card: Card | None) -> tuple[str, ...]:
    """Draw a board as text. In plain emoji a wanted colour would pass for a token, so only the art has it."""
    empty = [signs.wanted(colour, words.EMPTY_FIELD) for colour in open_card or ()]
    fields = [
        words.EMOJI[token] if token else empty[field] if empty else signs.empty_field(seat)
        for field, token in enumerate(board)
    ]
    return tuple(map("".join, words.rows_of(fields)))
