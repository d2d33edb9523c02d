"""Which emojis signs are drawn with at this moment: the bot's own, or plain ones."""

from collections.abc import Callable
from hashlib import blake2b

from bot.delivery.failures import Failure
from bot.screens.signs import PLAIN, Emojis, Painter


class Art:
    def __init__(self) -> None:
        self.painter = PLAIN
        self.edition = ""  # tells one set of emojis from another, and is empty for plain ones
        self.trouble: Failure | None = None  # why the bot's own are not in use
        self.on_refusal: Callable[[Failure], None] = lambda _: None

    @property
    def emojis(self) -> Emojis:
        return self.painter.own

    def use(self, emojis: Emojis) -> None:
        ids = " ".join(sorted(emoji.id for emoji in emojis.values()))
        self.painter, self.trouble = Painter(emojis), None
        self.edition = blake2b(ids.encode(), digest_size=3).hexdigest()

    def go_plain(self, trouble: Failure | None = None) -> None:
        self.painter, self.edition, self.trouble = PLAIN, "", trouble

    def note_refusal(self, failure: Failure) -> None:
        """Go plain, because Discord has refused a message with our emojis and taken it without them."""
        if self.emojis:
            self.go_plain(failure)
            self.on_refusal(failure)
