"""The list of a game's or a night's messages, and what each last showed. New fields need defaults."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

import orjson

from bot.locales.languages import Language
from bot.screens.messages import MAIN_KINDS, MessageKey, MessageKind

log = logging.getLogger(__name__)

TOKEN_SECONDS = 14.5 * 60  # of 15 minutes


@dataclass(slots=True, eq=False)
class TrackedMessage:
    """One Discord message, from before it is sent until it is deleted."""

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
        """Use this interaction token for the message from now on, unless the one that it has is newer."""
        if created + TOKEN_SECONDS >= self.token_expires:
            self.token, self.token_expires = token, created + TOKEN_SECONDS

    def forget_token(self) -> None:
        self.token, self.token_expires = None, 0


@dataclass(slots=True)
class Ledger:
    messages: dict[MessageKey, TrackedMessage] = field(default_factory=dict)
    closed_dms: set[int] = field(default_factory=set)  # seats
    had_a_look: set[int] = field(default_factory=set)  # seats shown their card at any time, or being shown it
    revision: int = -1  # the subject's, when this was saved
    bot_id: int | None = None  # whose messages these are
    card_sent: bool = False  # from before the first upload of a card that Discord has not turned down
    chapter: str | None = None  # the layout's, when the main messages last moved to the bottom
    stood: set[str] = field(default_factory=set)  # the kinds of message shown so far, if each rings once
    restored: bool = False  # it came from a backup, and has yet to be compared with Discord
    moved_on: bool = False  # it came from a backup, and a main message has gone since. Not stored.
    unsaved: set[TrackedMessage] = field(default_factory=set)  # left out of `dump`: a forgotten person's DMs

    def retire(self, key: MessageKey) -> None:
        """Free the key for a new message, and leave the present one to be deleted."""
        if key in self.messages:
            self.discard(self.messages.pop(key))

    def discard(self, message: TrackedMessage) -> None:
        """Add a message that is only to be deleted."""
        number = 1 + max((key.number for key in self.messages if key.kind is MessageKind.OLD), default=0)
        self.messages[MessageKey(MessageKind.OLD, number)] = message

    def drop(self, message: TrackedMessage) -> None:
        """Forget a message that is gone, or out of reach for good."""
        for key in [key for key, known in self.messages.items() if known is message]:
            del self.messages[key]

    def key_of(self, message_id: int | None) -> MessageKey | None:
        return next((key for key, message in self.messages.items() if message.message_id == message_id), None)

    def mark_stale(self, kinds: Collection[MessageKind]) -> None:
        """Have messages of these kinds written again, whatever they were thought to show."""
        for key, message in self.messages.items():
            if key.kind in kinds:
                message.shows = None

    def stop_saving_dm(self, seat: int) -> None:
        """Keep a forgotten person's DM out of the database, while its messages wait to be deleted."""
        keys = (MessageKey(MessageKind.DM, seat), MessageKey(MessageKind.DM_REMINDER, seat))
        self.unsaved.update(self.messages[key] for key in keys if key in self.messages)
        channels = {message.channel_id for message in self.unsaved} - {None}
        self.unsaved.update(message for message in self.messages.values() if message.channel_id in channels)

    def outline(self) -> int:
        """Hash the facts that a crash should not lose. The main messages' digests and tokens can be lost."""
        messages = [
            (key, each.message_id, None if key.kind in MAIN_KINDS else (each.shows, each.token))
            for key, each in self.messages.items()
        ]
        grown = len(self.closed_dms), len(self.had_a_look), len(self.stood), len(self.unsaved)
        return hash((*messages, grown, self.chapter, self.restored, self.card_sent))

    def dump(self) -> str:
        messages = [(*key, message) for key, message in self.messages.items() if message not in self.unsaved]
        stored = {
            "posts": messages,
            "closed_dms": sorted(self.closed_dms),
            "had_a_look": sorted(self.had_a_look),
            "revision": self.revision,
            "card_sent": self.card_sent,
            "chapter": self.chapter,
            "bot_id": self.bot_id,
        }
        if self.stood:
            stored["stood"] = sorted(self.stood)
        if self.restored:  # a start looks for the very word
            stored["restored"] = True
        return orjson.dumps(stored).decode()


def load_ledger(name: str, text: bytes | None, revision: int, bot_id: int) -> Ledger:
    """Read a stored ledger, and mark as stale what may have changed since it was saved."""
    if text is None:
        return Ledger(bot_id=bot_id)
    try:
        stored = orjson.loads(text)
        messages = {
            MessageKey(MessageKind(kind), number): TrackedMessage(**fields)
            for kind, number, fields in stored["posts"]
        }
        ledger = Ledger(messages, set(stored["closed_dms"]), set(stored.get("had_a_look", ())))
        ledger.revision, ledger.bot_id = stored.get("revision", -1), bot_id
        ledger.card_sent, ledger.stood = stored.get("card_sent", False), set(stored.get("stood", ()))
        ledger.chapter, ledger.restored = stored.get("chapter"), stored.get("restored", False)
    except (ValueError, KeyError, TypeError):
        log.error("%s: its list of messages cannot be read; posting them anew", name)
        return Ledger(bot_id=bot_id)
    if stored.get("bot_id") not in (None, bot_id):
        log.warning("%s: its messages are another application's; posting them anew", name)
        return Ledger(bot_id=bot_id)
    if "revision" not in stored or "bot_id" not in stored:  # from a backup or an older release
        ledger.mark_stale(set(MessageKind))
    elif ledger.revision != revision:
        # A pool can return to an earlier picture, so its digest may match by chance. Boards cannot.
        ledger.mark_stale(MAIN_KINDS)
    return ledger
