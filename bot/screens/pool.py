"""The pool: one button a token. All buttons are alike in width, so that no column ever shifts."""

from bot.game.pieces import Token
from bot.game.state import Face
from bot.screens import words
from bot.screens.parts import Part, Screen, Style, button, custom_id, grid

COLUMNS = 5
# A message holds 40 components, rows included. These splits keep every row but the last one whole.
_SLOTS = {26: [range(26)], 39: [range(20), range(20, 39)], 52: [range(25), range(25, 52)]}
_LOST_ON_BLUE = (Token.BLUE, Token.PURPLE)  # a lit button would hide what is to be memorised


def pool_parts(size: int) -> list[range]:
    return _SLOTS[size]


def pool(
    game_id: int,
    slots: range,
    lying: tuple[Token | Face, ...],
    picked: list[int],
    coordinates: bool,
    over: bool,
) -> Screen:
    flip = custom_id(game_id, "flip")
    buttons: list[Part] = []
    for slot, there in zip(slots, lying, strict=True):
        action = f"{flip}:{slot}"
        if isinstance(there, Token):
            lit = slot in picked and not over and there not in _LOST_ON_BLUE
            style = Style.MAIN if lit else Style.QUIET
            buttons.append(button(action, "", words.EMOJI[there], style, disabled=over))
        elif there is Face.GONE:
            buttons.append(button(action, "", words.GAP, disabled=True))
        elif coordinates:
            buttons.append(button(action, words.coordinate(slot, COLUMNS), disabled=over))
        else:
            buttons.append(button(action, "", words.FACE_DOWN, disabled=over))
    return Screen(grid(buttons, COLUMNS))
