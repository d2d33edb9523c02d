"""The pool: one button a token. All buttons are alike in width, so that no column ever shifts."""

from bot.game.state import Face
from bot.game.view import View
from bot.screens import words
from bot.screens.parts import Part, Screen, Style, button, custom_id, grid
from bot.table.state import TableState

COLUMNS = 5
# A message holds 40 components, rows included. These splits keep every row but the last one whole.
_SLOTS = {26: [range(26)], 39: [range(20), range(20, 39)], 52: [range(25), range(25, 52)]}


def pool_parts(size: int) -> list[range]:
    return _SLOTS[size]


def pool(state: TableState, view: View, slots: range) -> Screen:
    flip = custom_id(state.id, "flip")
    coordinates, over, picked = state.options.coordinates, state.over, view.misses + view.matches
    buttons: list[Part] = []
    for slot in slots:
        lying, action = view.pool[slot], f"{flip}:{slot}"
        if lying is Face.DOWN and coordinates:
            buttons.append(button(action, words.coordinate(slot, COLUMNS), disabled=over))
        elif lying is Face.DOWN:
            buttons.append(button(action, "", words.FACE_DOWN, disabled=over))
        elif isinstance(lying, Face):
            buttons.append(button(action, "", words.GAP, disabled=True))
        else:
            style = Style.MAIN if slot in picked and not over else Style.QUIET
            buttons.append(button(action, "", words.EMOJI[lying], style, disabled=over))
    return Screen(grid(buttons, COLUMNS))
