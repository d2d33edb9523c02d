"""Signs: the small pictures in a screen's text and on its buttons, and the one place that draws them.

The plain emoji of tokens, seats, the gap and the empty field are signs as they stand. `sign` makes others.
Each is drawn as one of the bot's own emojis if it has them, and otherwise as its plain text.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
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
_SIGN = re.compile("(" + "|".join(["\ue000\\w*\ue001[^\ue002]*\ue002", *_NAMES]) + ")")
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


class Painter:
    """Draws the signs of messages with one set of our emojis, or with none."""

    def __init__(self, own: Emojis) -> None:
        self.own = own
        # The same few signs are drawn for every click.
        self._in_text, self._on_button = lru_cache(512)(self._as_text), lru_cache(512)(self._as_emoji)

    def draw(self, parts: Sequence[Part]) -> list[Part]:
        """Draw the signs of a message. They are all plain if our emojis would make its text too long."""
        drawn = [*map(self._part, parts)]
        too_long = self.own and sum([len(part.get("content", "")) for part in drawn]) > MOST_TEXT
        return PLAIN.draw(parts) if too_long else drawn

    def _part(self, part: Part) -> Part:
        if "components" in part:
            row = [
                button | self._on_button(button["emoji"]["name"], button["style"])
                if "emoji" in button
                else self._labelled(button)
                for button in part["components"]
            ]
            return part | {"components": row}
        if "content" in part:
            pieces = _SIGN.split(part["content"])  # text and signs by turns
            pieces[1::2] = map(self._in_text, pieces[1::2])
            return part | {"content": "".join(pieces)}
        return part

    def _as_text(self, sign: str) -> str:
        name, plain = _read(sign)
        return f"<:{self.own[name].name}:{self.own[name].id}>" if name in self.own else plain

    def _as_emoji(self, emoji: str, style: int) -> Part:
        """Give what changes in a button that has this emoji, which need not be a sign."""
        if not _SIGN.fullmatch(emoji):
            return {}
        name, plain = _read(emoji)
        if name in self.own:
            return {"emoji": {"id": self.own[name].id, "name": self.own[name].name}}
        return {"emoji": {"name": plain}, "style": _style_behind(plain, style)}

    def _labelled(self, button: Part) -> Part:
        """Draw a button with no emoji. If its label is a sign, our emoji takes the label's place."""
        if not _SIGN.fullmatch(label := button["label"]):
            return button
        name, plain = _read(label)
        if name not in self.own:
            return button | {"label": plain, "style": _style_behind(plain, button["style"])}
        drawn = button | self._on_button(label, button["style"])
        del drawn["label"]
        return drawn


PLAIN = Painter({})


def _style_behind(plain: str, style: int) -> int:
    """Light a button so that a plain token shows. With no tile behind it, it is lost on its own colour."""
    if style == Style.QUIET:
        return style
    return int(Style.GO if any(emoji in plain for emoji in _LOST_ON_BLUE) else Style.MAIN)


def _read(sign: str) -> tuple[str, str]:
    """Give a sign's name and its plain text."""
    if sign in _NAMES:
        return _NAMES[sign], sign
    name, _, plain = sign[1:-1].partition("\ue001")
    return name, plain
