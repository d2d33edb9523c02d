"""Turns a screen into the body of a request."""

import re
from typing import Any, NamedTuple

from bot.delivery.raw import Upload
from bot.screens.parts import Screen
from bot.screens.signs import Painter
from bot.threads import FOR_GAMES, FOR_THE_REST

EPHEMERAL, SILENT, COMPONENTS_V2 = 1 << 6, 1 << 12, 1 << 15
_MENTION = re.compile(r"<@([0-9]+)>")


class Payload(NamedTuple):
    body: dict[str, Any]
    upload: Upload | None = None

    def drawn_by(self, painter: Painter) -> dict[str, Any]:
        """Give the body as it is sent, with its signs drawn. An interaction's response has them in `data`."""
        if "data" in self.body:
            return self.body | {"data": Payload(self.body["data"]).drawn_by(painter)}
        parts = self.body.get("components")
        return self.body | {"components": painter.draw(parts)} if parts else self.body


async def prepare(screen: Screen, *, new: bool = False, private: bool = False, **extra: Any) -> Payload:
    """Build the request for a screen, and draw its picture. `extra` is added to the body."""
    # Some clients show a name only if it is allowed here. In a silent message, it notifies nobody.
    words = screen.plain or " ".join([part["content"] for part in screen.parts if part["type"] == 10])
    mentions = {"parse": [], "users": list(dict.fromkeys(_MENTION.findall(words)))}
    flags = EPHEMERAL * private | SILENT * (new and not screen.notifies)
    if screen.plain is not None:
        extra |= {"components": screen.parts} if screen.parts else {}
        return Payload(extra | {"content": screen.plain, "flags": flags, "allowed_mentions": mentions})
    # `attachments` always goes along: without it, an edit would keep the card.
    body = {"components": screen.parts, "flags": flags | COMPONENTS_V2, "attachments": []}
    body |= {"allowed_mentions": mentions, **extra}
    picture = screen.picture
    if picture is None:
        return Payload(body)
    body["attachments"] = [{"id": "0", "filename": picture.name}]
    png = await (FOR_GAMES if picture.urgent else FOR_THE_REST).run(picture.draw)
    return Payload(body, (picture.name, png))
