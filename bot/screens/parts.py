"""A `Screen` and the Components V2 parts that it is made of.

These are plain dicts because discord.py's views cost more than the rest of a click together.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

Part = dict[str, Any]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    alt: str
    draw: Callable[[], bytes]  # called only when it is really sent
    instead: str | None = None  # the text to show if Discord refuses it; by default, `alt`
    urgent: bool = False  # a game or a player at a table waits for it


@dataclass(frozen=True, slots=True)
class Screen:
    """What one message shows."""

    parts: Sequence[Part] = ()
    picture: Picture | None = None
    plain: str | None = None  # only a plain message has a push preview. Its parts are rows of buttons.
    notifies: bool = False  # it rings when it is posted, and pings those whom it names


class Style(IntEnum):
    MAIN = 1
    QUIET = 2
    GO = 3
    DANGER = 4


def text(*lines: str) -> Part:
    return {"type": 10, "content": "\n".join(line for line in lines if line)}


def button(
    custom_id: str, label: str = "", emoji: str = "", style: Style = Style.QUIET, *, disabled: bool = False
) -> Part:
    part: Part = {"type": 2, "style": int(style), "custom_id": custom_id}
    if label:
        part["label"] = label
    if emoji:
        part["emoji"] = {"name": emoji}
    if disabled:
        part["disabled"] = True
    return part


def link(url: str, label: str) -> Part:
    return {"type": 2, "style": 5, "url": url, "label": label}


def row(*buttons: Part) -> Part:
    return {"type": 1, "components": list(buttons)}


def in_rows(items: Sequence[T], width: int) -> list[list[T]]:
    return [list(items[start : start + width]) for start in range(0, len(items), width)]


def stacked(*parts: Part | Picture, notifies: bool = False) -> Screen:
    """Make a screen of these parts, from top to bottom. One of them may be a picture."""
    picture = next((part for part in parts if isinstance(part, Picture)), None)
    drawn = [_gallery(part) if isinstance(part, Picture) else part for part in parts]
    return Screen(drawn, picture, notifies=notifies)


def _gallery(picture: Picture) -> Part:
    item = {"media": {"url": f"attachment://{picture.name}"}, "description": picture.alt[:1024]}
    return {"type": 12, "items": [item]}


def notice(sentence: str) -> Screen:
    """Make a screen of one plain sentence."""
    return Screen(plain=sentence)


def without_picture(screen: Screen) -> Screen:
    """Put the picture's text in its place."""
    assert screen.picture
    instead = text(screen.picture.instead or f"-# {screen.picture.alt}")
    return Screen([instead if part["type"] == 12 else part for part in screen.parts])
