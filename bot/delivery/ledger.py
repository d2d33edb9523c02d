"""Which messages stand for a game, and what each last showed. It is stored: new fields need defaults."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

import orjson

from bot.screens.messages import TABLE_KINDS, Kind, MessageKey
from bot.table.setup import Language

log = logging.getLogger(__name__)

TOKEN_SECONDS = 14.5 * 60  # of 15 minutes


@dataclass(slots=True, eq=False)
class TrackedMessage:
    channel_id: int | None = None  # None for a private message in a channel, and for a DM not yet opened
    message_id: int | None = None
    nonce: str | None = None  # from before the first attempt to send it until its id is known
    token: str | None = None  # the newest interaction token that owns the message
    token_expires: float = 0
    shows: str | None = None  # a digest, or None when that is not certain. Only its writer sets one.
    holds_card: bool = False  # from before the upload until the card has surely gone
    no_picture: bool = False  # Discord refused one
    language: Language | None = None  # the reader's, for a private message in a channel

    def live_token(self, now: float) -> str | None:
        return self.token if now < self.token_expires else None

    def adopt(self, token: str, created: float) -> None:
        if created + TOKEN_SECONDS >= self.token_expires:
            self.token, self.token_expires = token, created + TOKEN_SECONDS

    def forget_token(self) -> None:
        self.token, self.token_expires = None, 0


@dataclass(slots=True)
class Ledger:
    messages: dict[MessageKey, TrackedMessage] = field(default_factory=dict)
    closed_dms: set[int] = field(default_factory=set)  # seats
    revision: int = -1  # the game's, when all of its messages were last up to date
    bot_id: int | None = None  # whose messages these are

    def retire(self, key: MessageKey) -> None:
        """Free the key for a new message, and leave the present one to be deleted."""
        if key in self.messages:
            self.discard(self.messages.pop(key))

    def discard(self, message: TrackedMessage) -> None:
        number = 1 + max((key.number for key in self.messages if key.kind is Kind.OLD), default=0)
        self.messages[MessageKey(Kind.OLD, number)] = message

    def drop(self, message: TrackedMessage) -> None:
        """The message is gone, or out of reach for good."""
        for key in [key for key, known in self.messages.items() if known is message]:
            del self.messages[key]

    def key_of(self, message_id: int | None) -> MessageKey | None:
        return next((key for key, message in self.messages.items() if message.message_id == message_id), None)

    def doubt(self, kinds: Collection[Kind]) -> None:
        """These are to be written again, whatever they were thought to show."""
        for key, message in self.messages.items():
            if key.kind in kinds:
                message.shows = None

    def dump(self) -> str:
        messages = [(key.kind, key.number, message) for key, message in self.messages.items()]
        return orjson.dumps(
            {
                "posts": messages,
                "closed_dms": sorted(self.closed_dms),
                "revision": self.revision,
                "bot_id": self.bot_id,
            }
        ).decode()


def load_ledger(name: str, text: bytes | None, revision: int, bot_id: int) -> Ledger:
    if text is None:
        return Ledger(bot_id=bot_id)
    try:
        stored = orjson.loads(text)
        messages = {
            MessageKey(Kind(kind), number): TrackedMessage(**fields)
            for kind, number, fields in stored["posts"]
        }
        ledger = Ledger(messages, set(stored["closed_dms"]), stored.get("revision", -1), bot_id)
    except (ValueError, KeyError, TypeError):
        log.error("%s: its list of messages cannot be read; posting them anew", name)
        return Ledger(bot_id=bot_id)
    if stored.get("bot_id") not in (None, bot_id):
        log.warning("%s: its messages are another application's; posting them anew", name)
        return Ledger(bot_id=bot_id)
    if "revision" not in stored or "bot_id" not in stored:  # a backup, or an older release's: they may differ
        ledger.doubt(set(Kind))
    elif ledger.revision != revision:
        # A pool can go back to an earlier picture, so an old digest proves nothing. A board only grows.
        ledger.doubt(TABLE_KINDS)
    return ledger
