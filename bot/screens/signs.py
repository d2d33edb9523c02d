"""Signs: the small pictures in a screen's text and on its buttons, and the one place that draws them.

The plain emoji of tokens, seats, the gap and the empty field are signs as they stand. `sign` makes others.
Each is drawn as one of the bot's own emojis if it has them, and otherwise as its plain text.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PIL import Image

from bot.game.pieces import COLOURS, MAX_PLAYERS, Token, full_pool
from bot.pictures import emojis
from bot.pictures.badges import SEAT_MARKS, badge
from bot.screens import words
from bot.screens.parts import Part, Style

EMPTY, GAP = "empty", "gap"
MOST_TEXT = 4000  # characters in a message. One of our emojis takes about 35.


class Emoji(NamedTuple):
    """One of the bot's own emojis, as Discord knows it."""

    name: str
    id: str


Emojis = Mapping[str, Emoji]  # by the name of the sign: all of them, or none

_ANIMALS = ("fox", "panda", "frog", "pig")
BACKS = [words.slot_name(slot) for slot in range(len(full_pool(MAX_PLAYERS)))]
DRAWINGS: dict[str, Callable[[], Image.Image]] = {
    **{token.value: partial(emojis.face, token) for token in Token},
    **{f"want_{colour}": partial(emojis.wanted, colour) for colour in COLOURS},
    **{name: partial(badge, seat, emojis.SIZE) for seat, name in enumerate(_ANIMALS)},
    **{f"{EMPTY}_{name}": partial(emojis.own_field, seat) for seat, name in enumerate(_ANIMALS)},
    EMPTY: emojis.empty_field,
    GAP: emojis.gap,
    **{name: partial(emojis.back, name) for name in BACKS},
}

_NAMES = {plain: token.value for token, plain in words.EMOJI.items()}
_NAMES |= {words.EMPTY_FIELD: EMPTY, words.GAP: GAP}
_NAMES |= dict(zip(SEAT_MARKS, _ANIMALS, strict=True))
_SIGN = re.compile("|".join(["\ue000(\\w*)\ue001([^\ue002]*)\ue002", *_NAMES]))
_LOST_ON_BLUE = (words.EMOJI[Token.BLUE], words.EMOJI[Token.PURPLE])


def sign(name: str, plain: str) -> str:
    """Ask for the drawing of this name, or else for this text. It can be a button's emoji or label."""
    return f"\ue000{name}\ue001{plain}\ue002"


def always_plain(text: str) -> str:
    """Keep the emoji in this text plain, as text that people copy needs them."""
    return sign("", text)


def empty_field(seat: int) -> str:
    """Ask for an empty field that shows whose board it is on."""
    return sign(f"{EMPTY}_{_ANIMALS[seat]}", words.EMPTY_FIELD)


def wanted(colour: Token, plain: str) -> str:
    """Ask for an empty field that shows the colour which belongs there (H14)."""
    return sign(f"want_{colour}", plain)


def draw(parts: Sequence[Part], own: Emojis) -> list[Part]:
    """Draw the signs of a message. They are all plain if our emojis would make its text too long."""
    drawn = [_part(part, own) for part in parts]
    too_long = own and sum(len(part.get("content", "")) for part in drawn) > MOST_TEXT
    return draw(parts, {}) if too_long else drawn


def _part(part: Part, own: Emojis) -> Part:
    if "components" in part:
        return part | {"components": [_button(button, own) for button in part["components"]]}
    if "content" in part:
        return part | {"content": _SIGN.sub(partial(_in_text, own), part["content"])}
    return part


def _in_text(own: Emojis, found: re.Match[str]) -> str:
    name, plain = _read(found)
    return f"<:{own[name].name}:{own[name].id}>" if name in own else plain


def _button(button: Part, own: Emojis) -> Part:
    as_emoji = "emoji" in button
    found = _SIGN.fullmatch(button["emoji"]["name"] if as_emoji else button["label"])
    if found is None:
        return button
    (name, plain), drawn = _read(found), button.copy()
    if name in own:
        drawn["emoji"] = {"id": own[name].id, "name": own[name].name}
        if not as_emoji:
            del drawn["label"]
        return drawn
    drawn |= {"emoji": {"name": plain}} if as_emoji else {"label": plain}
    if drawn["style"] != Style.QUIET:  # with no tile behind it, a token is lost on a button of its colour
        drawn["style"] = int(Style.GO if any(emoji in plain for emoji in _LOST_ON_BLUE) else Style.MAIN)
    return drawn


def _read(found: re.Match[str]) -> tuple[str, str]:
    """Give a sign's name and its plain text."""
    return (_NAMES[found[0]], found[0]) if found[1] is None else (found[1], found[2])
