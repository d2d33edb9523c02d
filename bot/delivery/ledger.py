"""Which messages stand for a game, and what each last showed. It is stored: see docs/architecture.md."""

import asyncio
import logging
from dataclasses import dataclass, field
from hashlib import blake2b

import orjson

from bot.screens.parts import Screen
from bot.screens.spots import TABLE_KINDS, Kind, Spot
from bot.table.state import Language

log = logging.getLogger(__name__)

TOKEN_SECONDS = 14.5 * 60  # of 15 minutes


def digest(screen: Screen) -> str:
    return blake2b(orjson.dumps(screen.plain or screen.parts), digest_size=8).hexdigest()


@dataclass(slots=True, eq=False)
class Post:
    channel_id: int | None = None  # None for a private message in a channel, and for a DM not yet opened
    message_id: int | None = None
    nonce: str | None = None  # from before the first attempt to send it until its id is known
    token: str | None = None  # the newest interaction token that owns the message
    token_expires: float = 0
    shows: str | None = None  # a digest, or None when that is not certain
    holds_card: bool = False  # from before the upload until the card has surely gone
    language: Language | None = None  # the reader's, for a private message in a channel
    # Held for each write, so that an older picture never lands on a newer one. Not stored.
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    @property
    def lock(self) -> asyncio.Lock:
        return self._lock

    def live_token(self, now: float) -> str | None:
        return self.token if now < self.token_expires else None

    def adopt(self, token: str, created: float) -> None:
        if created + TOKEN_SECONDS >= self.token_expires:
            self.token, self.token_expires = token, created + TOKEN_SECONDS

    def forget_token(self) -> None:
        self.token, self.token_expires = None, 0


@dataclass(slots=True)
class Ledger:
    posts: dict[Spot, Post] = field(default_factory=dict)
    closed_dms: set[int] = field(default_factory=set)  # seats
    revision: int = -1  # the table's, when all of its messages were last up to date

    def retire(self, spot: Spot) -> None:
        """Free the spot for a new message, and leave the present one to be deleted."""
        if spot in self.posts:
            self.discard(self.posts.pop(spot))

    def discard(self, post: Post) -> None:
        number = 1 + max((spot.number for spot in self.posts if spot.kind is Kind.OLD), default=0)
        self.posts[Spot(Kind.OLD, number)] = post

    def drop(self, post: Post) -> None:
        """The message is gone, or out of reach for good."""
        for spot in [spot for spot, known in self.posts.items() if known is post]:
            del self.posts[spot]

    def spot_of(self, message_id: int | None) -> Spot | None:
        return next((spot for spot, post in self.posts.items() if post.message_id == message_id), None)

    def doubt_table(self) -> None:
        for spot, post in self.posts.items():
            if spot.kind in TABLE_KINDS:
                post.shows = None

    def dump(self) -> str:
        # orjson leaves out a dataclass's fields whose names start with an underscore.
        posts = [(spot.kind, spot.number, post) for spot, post in self.posts.items()]
        return orjson.dumps(
            {"posts": posts, "closed_dms": sorted(self.closed_dms), "revision": self.revision}
        ).decode()


def load_ledger(game_id: int, text: bytes | None, revision: int) -> Ledger:
    if text is None:
        return Ledger()
    try:
        stored = orjson.loads(text)
        posts = {Spot(Kind(kind), number): Post(**post) for kind, number, post in stored["posts"]}
        ledger = Ledger(posts, set(stored["closed_dms"]), stored.get("revision", -1))
    except (ValueError, KeyError, TypeError):
        log.error("game %d: its list of messages cannot be read; posting them anew", game_id)
        return Ledger()
    if "revision" not in stored:  # a backup: the messages may have moved on since
        for post in posts.values():
            post.shows = None
    elif ledger.revision != revision:
        # A pool can go back to an earlier picture, so an old digest proves nothing. A board only grows.
        ledger.doubt_table()
    return ledger
