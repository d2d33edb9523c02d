"""A screen made ready to send."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from bot.screens.parts import Screen

EPHEMERAL, COMPONENTS_V2 = 1 << 6, 1 << 15

# One thread, or many games dealing at once would crowd out the clicks. Private answers do not queue for it.
_DRAWING_THREAD = ThreadPoolExecutor(1)


@dataclass(frozen=True, slots=True)
class Payload:
    body: dict[str, Any]
    upload: tuple[str, bytes] | None = None


async def prepare(screen: Screen, *, private: bool = False, **extra: Any) -> Payload:
    mentions = {"parse": [], "users": [str(screen.ping)]} if screen.ping else {"parse": []}
    flags = EPHEMERAL if private else 0
    if screen.plain is not None:
        return Payload({"content": screen.plain, "flags": flags, "allowed_mentions": mentions, **extra})
    # `attachments` always goes along: without it, an edit would keep the card.
    body = {"components": screen.parts, "flags": flags | COMPONENTS_V2, "attachments": []}
    body |= {"allowed_mentions": mentions, **extra}
    picture = screen.picture
    if picture is None:
        return Payload(body)
    body["attachments"] = [{"id": "0", "filename": picture.name}]
    png = await asyncio.get_running_loop().run_in_executor(None if private else _DRAWING_THREAD, picture.draw)
    return Payload(body, (picture.name, png))
