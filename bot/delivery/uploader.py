"""Finds the bot's own emojis among the application's, and uploads those that are missing.

An emoji's name ends in a hash of its drawing, so a changed drawing goes up beside the old one, which
posted games still use. Nothing is ever renamed or deleted.
"""

import asyncio
import logging
from functools import cache
from hashlib import blake2b
from io import BytesIO
from itertools import count
from math import inf
from typing import NamedTuple, Protocol

from bot.clock import Alarm, Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.failures import Failure
from bot.delivery.pacer import Pacer
from bot.delivery.priority import Priority
from bot.screens.signs import DRAWINGS, Emoji, Emojis

log = logging.getLogger(__name__)

FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 30, 3600


@cache
def emoji_names() -> dict[str, str]:
    """Give the name of each sign's emoji. The hash is short, because a screen reader reads it out."""
    hashes = (blake2b(draw().tobytes(), digest_size=2).hexdigest() for draw in DRAWINGS.values())
    return {sign: f"{sign}_{digest}" for sign, digest in zip(DRAWINGS, hashes, strict=True)}


@cache
def emoji_png(sign: str) -> bytes:
    file = BytesIO()
    DRAWINGS[sign]().save(file, "PNG")
    return file.getvalue()


class KnownEmojis(Protocol):
    """Remembers the emojis that are in use."""

    async def get(self) -> Emojis: ...

    async def remember(self, emojis: Emojis) -> None: ...


class Stock(NamedTuple):
    """What the application has of the art."""

    found: dict[str, Emoji]  # by sign, for today's drawings
    missing: dict[str, str]  # for each other sign, a name that is free
    ids: set[str]  # of all the bot's own emojis, older drawings too


async def take_stock(api: Api, pacer: Pacer) -> Stock:
    """Ask Discord for the application's emojis. Raises `Failure`."""
    names = await asyncio.to_thread(emoji_names)
    with await pacer.take(Priority.ART) as permit:
        ours, others = await api.emojis(permit.give_back)
    stock = Stock({}, {}, set(ours.values()))
    for sign, name in names.items():
        free = next(each for n in count() if (each := f"{name}{n or ''}") not in others)
        if free in ours:
            stock.found[sign] = Emoji(free, ours[free])
        else:
            stock.missing[sign] = free
    return stock


class Uploader:
    """Puts the art in use once all of it is there. It works in the background, and tries again later.

    Each table changes over at its next move, since all at once would hold up the moves.
    """

    def __init__(self, api: Api, pacer: Pacer, clock: Clock, tasks: Tasks, known: KnownEmojis) -> None:
        self._api, self._pacer, self._clock, self._tasks, self._known = api, pacer, clock, tasks, known
        self._alarm, self._wait = Alarm(clock, self._begin), FIRST_WAIT_SECONDS
        self._work: asyncio.Task[object] | None = None
        self._stopped, self._failed_at = False, -inf

    async def start(self) -> None:
        """Go on with the emojis that were last in use, and check them in the background."""
        if (known := await self._known.get()).keys() >= DRAWINGS.keys():
            self._api.art.use({sign: known[sign] for sign in DRAWINGS})
        self._api.art.on_refusal = self._try_later
        self._begin()

    def stop(self) -> None:
        self._stopped = True
        self._alarm.set(inf)
        if self._work:
            self._work.cancel()

    def _begin(self) -> None:
        if self._work is None or self._work.done():
            self._work = self._tasks.spawn(self._upload())

    async def _upload(self) -> None:
        art = self._api.art
        try:
            found, missing, ids = await take_stock(self._api, self._pacer)
            if not ids >= {emoji.id for emoji in art.emojis.values()}:
                art.go_plain()
            if missing:
                log.info("uploading %d emojis in the background", len(missing))
            for sign, name in missing.items():
                png = await asyncio.to_thread(emoji_png, sign)
                with await self._pacer.take(Priority.ART) as permit:
                    found[sign] = Emoji(name, await self._api.add_emoji(name, png, permit.give_back))
        except Failure as failure:
            art.trouble = failure
            self._try_later(failure)
            return
        if found != art.emojis:
            art.use(found)
            log.info("games are drawn with the bot's own emojis")
            await self._known.remember(found)

    def _try_later(self, failure: Failure) -> None:
        now = self._clock.now()
        if now > self._failed_at + 2 * LONGEST_WAIT_SECONDS:  # the art has held since, so this is new trouble
            self._wait = FIRST_WAIT_SECONDS
        wait, self._failed_at = failure.wait or self._wait, now
        if not failure.wait:
            self._wait = min(self._wait * 2, LONGEST_WAIT_SECONDS)
        meanwhile = "keep the emojis that they have" if self._api.art.emojis else "are in plain emoji"
        log.warning("the art failed: %s. Games %s. It is tried again in %.0f s.", failure, meanwhile, wait)
        if not self._stopped:
            self._alarm.set(now + wait)
