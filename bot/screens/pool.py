"""The pool: one button a token. All buttons are alike in width, so that no column ever shifts."""

from functools import cache

from bot.game.pieces import Token
from bot.game.state import Face
from bot.game.view import View
from bot.locales import Voice
from bot.screens import buttons, signs, words
from bot.screens.parts import Part, Screen, Style, button, in_rows, row, text
from bot.screens.words import COLUMNS, slot_name

# A message holds 40 components, rows included. These splits keep every row but the last one whole.
_SLOTS = {26: [range(26)], 39: [range(20), range(20, 39)], 52: [range(25), range(25, 52)]}

# In plain emoji, labels are padded with hair spaces to one width. These are pixels in the simulator's font.
_LETTER_WIDTHS = dict(
    zip("ABCDEFGHIJK", (9.0, 9.1, 8.8, 10.2, 7.8, 7.3, 10.2, 10.4, 4.9, 3.9, 8.8), strict=True)
)
_HAIR, _EMOJI, _ROOM = 1.4, 17.4, 20.6  # _ROOM is for the letter and its padding: the most that fits a phone
_UNTRIMMED = "\u200b"

Lying = tuple[Token | Face, ...]
Picked = dict[int, Style]  # the slots that this turn has flipped, and how each is lit


def pool_parts(size: int) -> list[range]:
    """Give the slots of each message of a pool of this size."""
    return _SLOTS[size]


def pool(game_id: int, slots: range, lying: Lying, picked: Picked, over: bool) -> Screen:
    tokens = [
        _look_of(slot, there, picked.get(slot, Style.QUIET), over)
        | {"custom_id": buttons.FLIP(game_id, slot)}
        for slot, there in zip(slots, lying, strict=True)
    ]
    return Screen([row(*each) for each in in_rows(tokens, COLUMNS)])


@cache
def _look_of(slot: int, there: Token | Face, style: Style, over: bool) -> Part:
    """Draw a slot's button without its custom_id, so that all games can share it."""
    if there is Face.DOWN:
        return button("", "", signs.sign(slot_name(slot), words.FACE_DOWN))
    if isinstance(there, Token):
        return button("", "", words.EMOJI[there], style, disabled=over)
    return button("", "", words.GAP, disabled=True)


def labelled_pool(game_id: int, slots: range, lying: Lying, picked: Picked, above: str) -> Screen:
    """Draw a part of the pool for `coordinates`, where every plain button keeps its name in every state.

    A name beside one of our emojis would not fit a phone. A screen reader then reads the emoji's own name.
    """
    rows = []
    for numbers, faces in zip(in_rows(slots, COLUMNS), in_rows(lying, COLUMNS), strict=True):
        tokens = []
        for slot, there, label in zip(numbers, faces, _labels(numbers, faces), strict=True):
            style = picked.get(slot, Style.QUIET)
            name = slot_name(slot) if there is Face.DOWN else signs.GAP if there is Face.GONE else there.value
            flip, sign = buttons.FLIP(game_id, slot), signs.sign(name, label)
            tokens.append(button(flip, sign, "", style, disabled=there is Face.GONE))
        rows.append(row(*tokens))
    return Screen([text(above), *rows] if above else rows)


def left_face_up(game: View, t: Voice) -> str:
    """List the tokens left face up. It stands above the pool, where growing does not move the pool."""
    up = [
        f"{slot_name(slot)} {words.colour(token, t)}"
        for slot, token in enumerate(game.pool)
        if isinstance(token, Token) and slot not in game.misses + game.matches
    ]
    return "-# " + t("Left face up: {tokens}", tokens=", ".join(up)) if up else ""


def _labels(slots: list[int], lying: list[Token | Face]) -> list[str]:
    """Pad a row's labels to fit. A name with an emoji is too wide, so its neighbours give up room."""
    letter = _LETTER_WIDTHS[slot_name(slots[0])[0]]
    widths = [max(_ROOM, letter + _EMOJI) if isinstance(there, Token) else _ROOM for there in lying]
    for column, width in enumerate(list(widths)):
        excess = width - _ROOM
        for other in sorted(range(len(slots)), key=lambda other: abs(other - column)):
            if excess > 0 and not isinstance(lying[other], Token):
                given = min(excess, widths[other] - letter)
                widths[other], excess = widths[other] - given, excess - given
    labels, drift = [], 0.0
    for slot, there, width in zip(slots, lying, widths, strict=True):
        emoji = words.EMOJI[there] if isinstance(there, Token) else ""
        spare = width - letter - _EMOJI * bool(emoji) + drift
        hairs = max(0, round(spare / _HAIR))
        drift, left, right = spare - hairs * _HAIR, "\u200a" * (hairs // 2), "\u200a" * (hairs - hairs // 2)
        labels.append(f"{_UNTRIMMED}{left}{emoji}{slot_name(slot)}{right}{_UNTRIMMED}")
    return labels
