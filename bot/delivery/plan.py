"""The difference between what a game's messages should show and what its ledger says that they do."""

from hashlib import blake2b

import orjson

from bot.delivery.ledger import Ledger
from bot.screens.messages import MAIN_KINDS, Layout, MessageKey, MessageKind
from bot.screens.parts import Screen

# The last rendering of each message: what it was made from, and its digest.
Digests = dict[MessageKey, tuple[object, str]]


class Plan:
    """Compares one layout with the ledger. Make a new one when the game changes."""

    def __init__(
        self,
        layout: Layout,
        ledger: Ledger,
        digests: Digests,
        *,
        channel_gone: bool = False,
        edition: str = "",
    ) -> None:
        """Make a plan for messages that are drawn with this `edition` of the art (see `Art`)."""
        self.layout, self.channel_gone, self._edition = layout, channel_gone, edition
        self._ledger, self._digests = ledger, digests
        self._unsent: dict[MessageKey, Screen] = {}  # rendered for their digests, and likely to be asked for
        self._current: dict[MessageKey, str] = {}  # the digests for this layout and edition

    def wants(self, key: MessageKey) -> bool:
        """Say whether this message should stand now."""
        if key not in self.layout.screens:
            return False
        if key in self.layout.recipients:
            if key.number in self._ledger.closed_dms:
                return False
        elif self.channel_gone:
            return False
        if key in self._ledger.messages:
            return True
        if self.layout.final or self._ledger.moved_on:
            return key == self.layout.final_message
        return key.kind not in (MessageKind.CARD, MessageKind.BOARD)

    def draw(self, key: MessageKey) -> tuple[Screen, str]:
        """Render a message, and give its screen and its digest."""
        digest = self._digest(key)
        return self._unsent.pop(key, None) or self.layout.screens[key](), digest

    def is_stale(self, key: MessageKey) -> bool:
        """Say whether this message has to be posted, edited or deleted."""
        message = self._ledger.messages.get(key)
        # The usual case. Only a wanted message has a digest, and whatever makes it unwanted drops this plan.
        if message and message.shows and message.shows == self._current.get(key):
            return False
        if not self.wants(key):
            return message is not None
        if key.kind is MessageKind.CARD:
            return False  # it is only ever a click's own response, and is never edited
        if message is None or message.shows is None:
            return True
        return message.shows != self._digest(key)

    def stale(self) -> list[MessageKey]:
        return list(filter(self.is_stale, self.layout.screens | self._ledger.messages))

    def main(self) -> list[MessageKey]:
        """List the main messages that should stand, from top to bottom."""
        return [key for key in self.layout.screens if key.kind in MAIN_KINDS and self.wants(key)]

    def unposted(self) -> list[MessageKey]:
        """List the main messages that have yet to be posted."""
        messages = self._ledger.messages
        return [key for key in self.main() if key not in messages or messages[key].message_id is None]

    def must_wait(self, key: MessageKey) -> bool:
        """Say whether this message must wait for a main message to be posted.

        They are posted in order, before a call that points to them. What they replace stays until then,
        to have something to click.
        """
        message = self._ledger.messages.get(key)
        if not self.wants(key):
            in_channel = message is not None and message.channel_id == self.layout.channel_id
            holds_card = message is not None and message.holds_card  # a card never waits, even in a DM game
            return in_channel and not holds_card and bool(self.unposted())
        if key.kind in MAIN_KINDS and (message is None or message.message_id is None):
            return self.unposted()[0] != key
        return key.kind is MessageKind.CALL and bool(self.unposted())

    def _digest(self, key: MessageKey) -> str:
        if key not in self._current:
            render = self.layout.screens[key]
            made_from = render.func, render.args
            if key not in self._digests or self._digests[key][0] != made_from:
                screen = self._unsent[key] = render()
                digest = blake2b(orjson.dumps(screen.plain or screen.parts), digest_size=8).hexdigest()
                self._digests[key] = made_from, digest
            self._current[key] = self._digests[key][1] + self._edition
        return self._current[key]
